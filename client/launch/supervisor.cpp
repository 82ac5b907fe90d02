#include "client/launch/supervisor.hpp"

#include <fmt/format.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>

#include <csignal>
#include <fstream>

#include "daemon/base/files.hpp"
#include "shim/rules/faults.hpp"
#include "shim/rules/syscalls.hpp"

namespace poollab {
namespace {

std::string name_of_thread(pid_t tid) {
  std::string name;
  std::getline(std::ifstream(fmt::format("/proc/{}/comm", tid)), name);
  return name;
}

// As much as is mapped; nothing without the right to trace the program.
std::string read_memory(pid_t tid, std::uint64_t address, std::size_t most) {
  const Fd memory(::open(fmt::format("/proc/{}/mem", tid).c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes(most, '\0');
  const ssize_t count = ::pread(memory.get(), bytes.data(), most, static_cast<off_t>(address));
  bytes.resize(count > 0 ? static_cast<std::size_t>(count) : 0);
  return bytes;
}

}  // namespace

// One system call, stopped on its way into the kernel.
class Supervisor::StoppedCall : Pinned {
 public:
  StoppedCall(Supervisor& supervisor, const seccomp_notif& notice, const shim::Syscall& syscall)
      : supervisor_(supervisor),
        id_(notice.id),
        tid_(static_cast<pid_t>(notice.pid)),
        slot_(supervisor.slot_of(tid_)),
        name_(name_of_thread(tid_)),
        thread_{tid_, slot_ != nullptr && slot_->pid == tid_, name_},
        attempt_{syscall.call, read_target(notice.data, syscall.shape), false, &thread_} {
    if (syscall.call == shim::Call::readdir) {
      attempt_.begins_listing =
          proc_field(fmt::format("/proc/{}/fdinfo/{}", tid_, attempt_.target.fd), "pos:") == 0;
    }
    if (slot_ != nullptr) slot_->name.assign_tail(name_);
    // If the caller has died, its number may have been given to whatever was just read.
    const bool alive = ::ioctl(supervisor.listener_.get(), SECCOMP_IOCTL_NOTIF_ID_VALID, &id_) == 0;
    if (alive) fault_ = shim::next_fault(supervisor.control_.book, attempt_);
    record_.injected = static_cast<bool>(fault_);
    supervisor.control_.log.begin(slot_, record_, attempt_, record_.injected);
  }

  bool may_wait() const { return record_.injected; }

  void finish() {
    const int error = shim::suffer(supervisor_.control_.book, attempt_, fault_);
    record_.error = static_cast<std::int16_t>(error);
    {
      const auto lock = supervisor_.hold_log();
      supervisor_.control_.log.end(slot_, record_, attempt_);
    }
    seccomp_notif_resp response{.id = id_, .error = -error};
    if (error == 0) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    ::ioctl(supervisor_.listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);  // fails if it died
  }

 private:
  shim::Target read_target(const seccomp_data& call, shim::Shape shape) {
    const auto fd = static_cast<int>(call.args[0]);
    if (shape == shim::Shape::descriptor) return {fd, nullptr};
    if (shape == shim::Shape::address) {
      const std::string bytes = read_memory(
          tid_, call.args[1], std::min<std::size_t>(call.args[2], sizeof(sockaddr_storage)));
      path_ = shim::describe_address(reinterpret_cast<const sockaddr*>(bytes.data()),
                                     static_cast<socklen_t>(bytes.size()))
                  .view();
      return {shim::Target::no_file, path_.c_str()};
    }
    const bool from_directory = shape == shim::Shape::directory_and_path;
    const std::uint64_t address = call.args[from_directory ? 1 : 0];
    path_ = read_memory(tid_, address, PATH_MAX);
    if (path_.empty() && address != 0) ++supervisor_.unreadable_paths_;
    return {from_directory ? fd : AT_FDCWD, path_.c_str()};
  }

  Supervisor& supervisor_;
  std::uint64_t id_;
  pid_t tid_;
  shim::ThreadSlot* slot_;
  std::string name_;
  std::string path_;
  shim::Stranger thread_;
  shim::Attempt attempt_;
  shim::Fault fault_;
  shim::CallRecord record_;
};

Supervisor::Supervisor(shim::Control& control, shim::CallSet calls)
    : control_(control),
      filter_(calls),
      stop_(checked(::eventfd(0, EFD_CLOEXEC), "eventfd")),
      finished_(checked(::eventfd(0, EFD_CLOEXEC), "eventfd")),
      receiver_([this] { serve(); }) {}

Supervisor::~Supervisor() {
  filter_.hang_up();
  ::eventfd_write(stop_.get(), 1);
  receiver_.join();
  control_.book.replace("");
  waiting_.clear();
}

void Supervisor::serve() {
  listener_ = filter_.receive_listener();
  std::array<pollfd, 2> watched{{{listener_.get(), POLLIN, 0}, {stop_.get(), POLLIN, 0}}};
  while (listener_) {
    if (::poll(watched.data(), watched.size(), -1) < 0) continue;
    if (watched[1].revents != 0 || (watched[0].revents & POLLHUP) != 0) break;
    if ((watched[0].revents & POLLIN) != 0) receive_one();
  }
  ::eventfd_write(finished_.get(), 1);
}

void Supervisor::receive_one() {
  seccomp_notif notice{};
  if (::ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0) return;  // it was withdrawn
  auto lock = hold_log();
  const auto call =
      std::make_shared<StoppedCall>(*this, notice, *shim::find_syscall(notice.data.nr));
  lock.unlock();
  if (!call->may_wait()) {
    call->finish();
    return;
  }
  waiting_.remove_if([](const std::future<void>& wait) {
    return wait.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  try {
    waiting_.push_back(std::async(std::launch::async, [call] { call->finish(); }));
  } catch (const std::system_error&) {
    call->finish();  // out of threads: other calls wait behind this one
  }
}

// A thread's siblings are entered with it, or idle ones would be missed and a pool look full.
shim::ThreadSlot* Supervisor::slot_of(pid_t tid) {
  if (const auto known = slots_.find(tid); known != slots_.end() && known->second != nullptr) {
    const bool number_reused = ::tgkill(known->second->pid, tid, 0) != 0 && errno == ESRCH;
    if (number_reused) slots_.erase(known);
  }
  if (!slots_.contains(tid)) {
    const auto pid = static_cast<pid_t>(proc_field(fmt::format("/proc/{}/status", tid), "Tgid:"));
    std::error_code gone;
    for (fs::directory_iterator task(fmt::format("/proc/{}/task", pid), gone);
         task != fs::directory_iterator(); task.increment(gone)) {
      const pid_t sibling = std::stoi(task->path().filename());
      if (slots_.contains(sibling)) continue;
      shim::ThreadSlot* const slot = slots_[sibling] = control_.log.claim_thread();
      if (slot == nullptr) continue;
      slot->pid = pid;
      slot->tid = sibling;
      slot->name.assign_tail(name_of_thread(sibling));
      slot->born = shim::now();
    }
  }
  return slots_[tid];
}

}  // namespace poollab
