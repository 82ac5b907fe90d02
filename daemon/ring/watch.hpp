// Calls back once when a descriptor becomes readable: a signalfd, a pidfd, a terminal.
// Loop thread only.
#pragma once

#include <poll.h>

#include <utility>

#include "daemon/ring/loop.hpp"

namespace poollab {

class Watch final : Operation {
 public:
  void when_readable(Loop& loop, int fd, Task task) {
    task_ = std::move(task);
    loop.ring().queue(this,
                      [fd](io_uring_sqe* entry) { io_uring_prep_poll_add(entry, fd, POLLIN); });
  }

 private:
  // The task may destroy this watch, or set it again.
  void complete(const Completion& /*completion*/) override { std::exchange(task_, nullptr)(); }

  Task task_;
};

}  // namespace poollab
