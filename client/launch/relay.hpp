// Takes the signals that were meant for a program, so that there can still be a report, and passes
// on those that the program has not had already.
#pragma once

#include <csignal>

#include "daemon/base/child.hpp"

namespace poollab {

class Relay : Pinned {
 public:
  // Make it before any thread.
  Relay();
  ~Relay();

  void restore_mask() const;

  enum class Event : std::uint8_t { ready, interrupt, timeout };

  // Waits for `fd`, passing signals on meanwhile.
  Event wait_for(int fd, const Child& program, int timeout_ms = -1) const;

 private:
  bool went_to_the_group(int signal) const;

  sigset_t mask_before_{};
  Fd signals_;
  // Ctrl-C and "kill %1" signal a whole process group, and nothing in a signal says so. An idle
  // process in the group can tell: it got the signal too.
  pid_t witness_ = 0;
  Fd to_witness_;
};

}  // namespace poollab
