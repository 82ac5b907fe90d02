// A worker that computes would otherwise keep its core for a whole time slice while the loop, with
// a request to answer, waits milliseconds for it.
#pragma once

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

namespace poollab {

// For the calling thread alone: ten steps nicer, and since Linux 6.12 the shortest time slice.
inline void give_way_to_the_loop() {
  // The kernel's struct sched_attr, which libc declares only from 2.41.
  struct {
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t slice_ns, deadline, period;
  } attributes{};
  attributes.size = sizeof attributes;
  attributes.nice = std::min(::getpriority(PRIO_PROCESS, 0) + 10, 19);
  attributes.slice_ns = 100'000;
  ::syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace poollab
