#include "daemon/base/child.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>

#include "daemon/base/text.hpp"

namespace poollab {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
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

// Between fork and exec.
bool prepare_child(const Launch& launch, pid_t parent) {
  // Even SIGKILL for the parent must leave no orphan. It may have come already.
  if (::prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || ::getppid() != parent) return false;
  if (launch.own_group) ::setpgid(0, 0);
  int stream = 0;
  for (const int fd : {launch.input, launch.output, launch.errors}) {
    if (fd >= 0 && ::dup2(fd, stream) < 0) return false;
    ++stream;
  }
  if (!launch.directory.empty() && ::chdir(launch.directory.c_str()) != 0) return false;
  const sigset_t nothing{};
  ::sigprocmask(SIG_SETMASK, &nothing, nullptr);
  return !launch.before_exec || launch.before_exec();
}

}  // namespace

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

SocketPair::SocketPair() {
  std::array<int, 2> ends{};
  checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  ours = Fd(ends[0]);
  theirs = Fd(ends[1]);
}

Child::Child(const Launch& launch) {
  std::vector<std::string> words = launch.command;
  std::vector<std::string> variables = environment_with(launch.variables);
  const std::vector<char*> argv = pointers_to(words);
  const std::vector<char*> envp = pointers_to(variables);
  const std::string& program = launch.executable.empty() ? words.at(0) : launch.executable;

  SocketPair failure;  // closed by a successful exec; otherwise it carries errno
  const pid_t parent = ::getpid();
  pid_ = checked(::fork(), "fork");
  if (pid_ == 0) {
    if (prepare_child(launch, parent)) ::execvpe(program.c_str(), argv.data(), envp.data());
    const int error = errno;
    ::send(failure.theirs.get(), &error, sizeof error, 0);  // no rule of the shim can name send
    ::_exit(127);
  }
  failure.theirs.reset();
  if (int error = 0; ::recv(failure.ours.get(), &error, sizeof error, 0) > 0) {
    wait();
    throw CannotRun(error, std::generic_category(), "cannot run " + quote(program));
  }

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
  send(SIGKILL);
  wait();
}

// Once it has been waited for, its number may be somebody else's.
void Child::send(int signal) const {
  if (!status_) ::kill(pid_, signal);
}

ExitStatus Child::wait() {
  if (!status_) {
    ExitStatus status;
    while (::waitpid(pid_, &status.raw, 0) < 0 && errno == EINTR) {
    }
    status_ = status;
  }
  return *status_;
}

}  // namespace poollab
