// A child process that does not outlive its owner.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "daemon/base/fd.hpp"
#include "daemon/base/pinned.hpp"

namespace poollab {

// How a process ended, as wait(2) tells it.
struct ExitStatus {
  int raw = 0;

  // The exit code, or 128 and the signal, as in a shell.
  int code() const;
  std::optional<int> signal() const;
  std::string text() const;
};

struct Launch {
  std::vector<std::string> command;         // found through PATH
  std::vector<std::string> variables = {};  // NAME=VALUE to set, or NAME to unset
  std::string executable = {};              // if not the command's first word
  std::string directory = {};
  int input = -1;  // descriptors for the three standard streams; -1 inherits
  int output = -1;
  int errors = -1;
  bool own_group = true;  // so that Ctrl-C reaches only its owner
  // Runs in the child, where only async-signal-safe calls are allowed. False and errno to fail.
  std::function<bool()> before_exec = {};
};

class CannotRun : public std::system_error {
 public:
  using std::system_error::system_error;
};

struct SocketPair {
  SocketPair();
  Fd ours;
  Fd theirs;
};

// Make it on the main thread: the kernel kills the child when the thread that started it ends.
class Child : Pinned {
 public:
  explicit Child(const Launch& launch);
  // Kills it, and its own group, unless it has been waited for.
  ~Child();

  pid_t pid() const { return pid_; }
  // Becomes readable when the child has ended.
  int exit_fd() const { return exit_fd_.get(); }
  void send(int signal) const;
  ExitStatus wait();

 private:
  pid_t pid_ = 0;
  Fd exit_fd_;
  std::optional<ExitStatus> status_;
};

}  // namespace poollab
