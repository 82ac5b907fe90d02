// A child process that does not outlive its owner.
#pragma once

#include <sys/types.h>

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
};

// A list of strings in the form that exec wants.
class CStrings : Pinned {
 public:
  explicit CStrings(std::vector<std::string> strings);
  char* const* get() const { return pointers_.data(); }

 private:
  std::vector<std::string> strings_;
  std::vector<char*> pointers_;
};

// This process's environment, with changes in the form of Launch::variables.
std::vector<std::string> environment_with(const std::vector<std::string>& changes);

// It has a process group of its own, so Ctrl-C reaches only its owner.
class Child : Pinned {
 public:
  explicit Child(const Launch& launch);
  // Kills its whole group, unless it has been waited for.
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
