// A worker that computes would otherwise keep its core for a whole time slice while the loop, with
// a request to answer, waits milliseconds for it.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>

namespace poollab {

// For the calling thread alone.
inline void give_way_to_the_loop() {
  const auto self = static_cast<id_t>(::gettid());
  ::setpriority(PRIO_PROCESS, self, ::getpriority(PRIO_PROCESS, self) + 5);
}

}  // namespace poollab
