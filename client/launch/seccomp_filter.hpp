// A seccomp filter that stops a program at chosen system calls and asks a supervisor what to do.
#pragma once

#include <linux/filter.h>

#include <vector>

#include "daemon/base/child.hpp"
#include "shim/rules/calls.hpp"

namespace poollab {

class SeccompFilter {
 public:
  explicit SeccompFilter(shim::CallSet calls);

  // In the child, between fork and exec: loads the filter and sends its listener to the parent.
  bool load();
  // In the parent. Empty if hang_up() came first.
  Fd receive_listener() const;
  void hang_up() const;

 private:
  std::vector<sock_filter> program_;
  SocketPair ends_;
};

}  // namespace poollab
