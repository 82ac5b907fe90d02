#include "daemon/work/root.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/openat2.h>
#include <sys/syscall.h>

#include <climits>
#include <optional>

#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

// One spelling for each directory, so that --per-path-limit counts "a", "./a" and "a/" together.
std::optional<std::string> if_inside(const fs::path& normal) {
  std::string text = normal.native();
  if (text.empty() || text == ".." || text.starts_with("../")) return std::nullopt;
  if (text.ends_with('/')) text.pop_back();
  return text;
}

}  // namespace

void refuse_directory(std::string_view path, int error) {
  const auto refusal = [path](Status status, std::string_view cause) {
    return Refusal(status, fmt::format("{}: {}", quote(path), cause));
  };
  switch (error) {
    case EXDEV: throw refusal(Status::forbidden, "outside the root directory");
    case ENOENT: throw refusal(Status::not_found, errno_text(error));
    case EACCES:
    case EPERM: throw refusal(Status::forbidden, errno_text(error));
    case ENOTDIR:
    case ELOOP:
    case ENAMETOOLONG: throw refusal(Status::bad_request, errno_text(error));
    case EMFILE:
    case ENFILE:
    case ENOMEM:
    case EAGAIN: throw refusal(Status::unavailable, errno_text(error));
    default: throw refusal(Status::internal_error, errno_text(error));
  }
}

Root::Root(const fs::path& directory)
    : fd_(::open(directory.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {
  if (!fd_) {
    const std::string cause = errno_text();
    throw BadInput(fmt::format("--root: {}: {}", quote(directory.native()), cause));
  }
  as_given_ = fs::absolute(directory).lexically_normal();
  real_ = fs::canonical(directory);
}

std::string Root::relative(std::string_view typed) const {
  if (typed.find('\0') != std::string_view::npos) throw BadInput("path: it has a NUL byte");
  if (typed.size() >= PATH_MAX) refuse_directory(typed, ENAMETOOLONG);
  if (!typed.empty() && typed != ".." && typed.find('/') == std::string_view::npos)
    return std::string(typed);
  const fs::path path = fs::path(typed.empty() ? "." : typed).lexically_normal();
  auto inside = if_inside(path.is_relative() ? path : path.lexically_relative(real_));
  if (!inside && path.is_absolute()) inside = if_inside(path.lexically_relative(as_given_));
  if (!inside) refuse_directory(typed, EXDEV);
  return *std::move(inside);
}

// The kernel refuses to leave the root during the walk itself, so no change of a symlink can come
// between a check and the open.
Fd Root::open_beneath(const std::string& relative) const {
  open_how how{};
  how.flags = O_PATH | O_DIRECTORY | O_CLOEXEC;
  how.resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS;
  for (int tries = 100;; --tries) {
    Fd fd(static_cast<int>(::syscall(SYS_openat2, fd_.get(), relative.c_str(), &how, sizeof how)));
    if (fd || errno != EAGAIN || tries == 0) return fd;  // EAGAIN: a rename raced with the walk
  }
}

Fd Root::open(const std::string& relative) const {
  if (Fd fd = open_beneath(relative)) return fd;
  if (errno != EXDEV) refuse_directory(relative, errno);

  // The kernel also refuses an absolute symlink that leads back inside. Finding where it leads
  // is only a hint: the second open is confined like the first.
  std::error_code ignored;
  const auto target = if_inside(fs::canonical(real_ / relative, ignored).lexically_relative(real_));
  if (!target) refuse_directory(relative, EXDEV);
  if (Fd fd = open_beneath(*target)) return fd;
  refuse_directory(relative, errno);
}

}  // namespace poollab
