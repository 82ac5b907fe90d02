// Runs a program under the shim or the seccomp supervisor, and stands in for it: the program keeps
// its streams, and gets the signals that are sent here. It needs no io_uring.
#pragma once

#include "daemon/base/child.hpp"
#include "daemon/base/options.hpp"

namespace poollab {

struct RunRequest {
  Arguments command;
  Arguments rules;
  std::string trace_file;
  std::string control_file;
  bool seccomp = false;
  bool quiet = false;
  bool json = false;
};

ExitStatus run_under_shim(const RunRequest& request);

}  // namespace poollab
