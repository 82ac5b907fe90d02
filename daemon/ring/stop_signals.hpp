// SIGINT, SIGTERM and SIGHUP as completions. Make it before any thread, so that all inherit the
// blocked mask. Loop thread only.
#pragma once

#include <csignal>

#include "daemon/base/fd.hpp"
#include "daemon/ring/watch.hpp"

namespace poollab {

class StopSignals : Pinned {
 public:
  StopSignals(Loop& loop, Task on_signal);
  ~StopSignals();

  // Whether one has come, even if the loop has been too busy to hear of it.
  bool arrived() const;

 private:
  void listen();

  Loop& loop_;
  Task on_signal_;
  sigset_t signals_{};
  sigset_t mask_before_{};
  Fd fd_;
  Watch watch_;
  bool heard_ = false;
};

}  // namespace poollab
