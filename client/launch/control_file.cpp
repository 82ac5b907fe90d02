#include "client/launch/control_file.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

constexpr off_t control_bytes = sizeof(shim::Control);

// Two bytes of the file serve as locks, which the kernel drops if their holder dies.
enum class Lock : std::uint8_t { owner_is_running, changing_rules };

flock lock_request(Lock which, short type) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(which), .l_len = 1};
}

void set_lock(const Fd& file, Lock which, short type) {
  flock request = lock_request(which, type);
  checked(::fcntl(file.get(), F_OFD_SETLKW, &request), "cannot lock the control file");
}

bool has_running_owner(const Fd& file) {
  flock request = lock_request(Lock::owner_is_running, F_WRLCK);
  return ::fcntl(file.get(), F_OFD_GETLK, &request) == 0 && request.l_type != F_UNLCK;
}

BadInput bad_file(const fs::path& path, std::string_view cause) {
  return BadInput(fmt::format("--control: {}: {}", quote(path.native()), cause));
}

Fd open_existing(const fs::path& path) {
  Fd file(::open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  if (!file) throw bad_file(path, errno_text() + "; 'poollab run --control FILE' makes one");
  std::uint64_t magic = 0;
  if (::pread(file.get(), &magic, sizeof magic, 0) < 0 || magic != shim::Control::expected_magic ||
      ::lseek(file.get(), 0, SEEK_END) != control_bytes) {
    throw bad_file(path, "it exists, and is not a control file");
  }
  return file;
}

}  // namespace

fs::path path_of_descriptor(int fd) {
  return fmt::format("/proc/{}/fd/{}", ::getpid(), fd);
}

void ControlFile::create(const fs::path& path) {
  if (path.empty()) {
    file_ = Fd(checked(::memfd_create("poollab-control", MFD_CLOEXEC), "memfd_create"));
    checked(::ftruncate(file_.get(), control_bytes), "cannot size the control file");
    path_ = path_of_descriptor(file_.get());
    return;
  }
  if (fs::exists(fs::symlink_status(path))) {
    if (has_running_owner(open_existing(path)))
      throw bad_file(path, "a running program is using it");
    fs::remove(path);
  }
  file_ = Fd(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file_) throw bad_file(path, errno_text());
  // Claimed now, since a disk that filled later would kill the program with SIGBUS.
  if (const int error = ::posix_fallocate(file_.get(), 0, control_bytes)) {
    fs::remove(path);
    throw bad_file(path, errno_text(error));
  }
  path_ = fs::absolute(path);
}

ControlFile::ControlFile(const fs::path& path, Role role) : path_(path), role_(role) {
  if (role == Role::owner) {
    create(path);
    set_lock(file_, Lock::owner_is_running, F_WRLCK);
  } else {
    file_ = open_existing(path);
    if (!has_running_owner(file_))
      throw std::runtime_error(
          fmt::format("the program that used {} has ended", quote(path.native())));
  }
  auto* const address =
      ::mmap(nullptr, control_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  if (address == MAP_FAILED) throw_errno("cannot map the control file");
  control_ = static_cast<shim::Control*>(address);
  control_->magic = shim::Control::expected_magic;
}

ControlFile::~ControlFile() {
  if (role_ == Role::owner) {
    control_->book.replace("");  // a child that lives on must not stay held
    ::unlink(path_.c_str());
  }
  ::munmap(control_, control_bytes);
}

void ControlFile::replace_rules(const Arguments& rules) {
  std::string joined;
  for (const std::string& rule : rules)
    joined += rule + " ;";  // the space absorbs a last backslash
  set_lock(file_, Lock::changing_rules, F_WRLCK);
  const auto complaint = control_->book.replace(joined);
  set_lock(file_, Lock::changing_rules, F_UNLCK);
  if (complaint) throw BadInput(printable(complaint->view()));
}

}  // namespace poollab
