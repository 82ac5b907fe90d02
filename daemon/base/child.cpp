#include "daemon/base/child.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "daemon/base/text.hpp"

namespace poollab {

int ExitStatus::code() const {
  return WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
}

std::optional<int> ExitStatus::signal() const {
  if (!WIFSIGNALED(raw)) return std::nullopt;
  return WTERMSIG(raw);
}

std::string ExitStatus::text() const {
  const auto number = signal();
  if (!number) return fmt::format("exited with status {}", code());
  const char* name = ::sigabbrev_np(*number);
  return name != nullptr ? fmt::format("was killed by SIG{}", name)
                         : fmt::format("was killed by signal {}", *number);
}

CStrings::CStrings(std::vector<std::string> strings) : strings_(std::move(strings)) {
  for (std::string& string : strings_) pointers_.push_back(string.data());
  pointers_.push_back(nullptr);
}

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
  for (const std::string& change : changes) {
    const std::string prefix = change.substr(0, change.find('=')) + '=';
    std::erase_if(variables, [&](const std::string& old) { return old.starts_with(prefix); });
    if (change.starts_with(prefix)) variables.push_back(change);
  }
  return variables;
}

Child::Child(const Launch& launch) {
  const CStrings command(launch.command);
  const CStrings variables(environment_with(launch.variables));
  const std::string& program = launch.executable.empty() ? launch.command.at(0) : launch.executable;

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  int stream = 0;
  for (const int fd : {launch.input, launch.output, launch.errors}) {
    if (fd >= 0) ::posix_spawn_file_actions_adddup2(&actions, fd, stream);
    ++stream;
  }
  if (!launch.directory.empty()) {
    ::posix_spawn_file_actions_addchdir_np(&actions, launch.directory.c_str());
  }
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  const sigset_t nothing_blocked{};
  ::posix_spawnattr_setsigmask(&attributes, &nothing_blocked);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

  const int error = ::posix_spawnp(&pid_, program.c_str(), &actions, &attributes, command.get(),
                                   variables.get());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw_errno("cannot run " + quote(program), error);

  exit_fd_ = Fd(static_cast<int>(::syscall(SYS_pidfd_open, pid_, 0)));
  if (!exit_fd_) {
    const int cause = errno;
    send(SIGKILL);
    wait();
    throw_errno("pidfd_open", cause);
  }
}

Child::~Child() {
  if (status_) return;
  ::kill(-pid_, SIGKILL);
  wait();
}

// Once it has been waited for, its number may be somebody else's.
void Child::send(int signal) const {
  if (!status_) ::kill(pid_, signal);
}

ExitStatus Child::wait() {
  if (!status_) {
    ExitStatus status;
    while (::waitpid(pid_, &status.raw, 0) < 0 && errno == EINTR) {}
    status_ = status;
  }
  return *status_;
}

}  // namespace poollab
