// Waking a sleeping thread costs tens of microseconds. A thread that expects news very soon looks
// for it for about that long before it sleeps. An idle daemon expects nothing, and never spins.
#pragma once

#include <sched.h>

#include "daemon/base/clock.hpp"

namespace poollab {

inline unsigned usable_cores() {
  cpu_set_t cores{};
  if (::sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return static_cast<unsigned>(CPU_COUNT(&cores));
}

// Returns whether `ready` came true in time.
template <class Condition>
bool spin_briefly(Condition ready) {
  // On one core the thread that has the news cannot run while this one spins.
  static const bool worthwhile = usable_cores() > 1;
  if (!worthwhile) return ready();
  const TimePoint give_up = Clock::now() + 50us;
  while (!ready()) {
    if (Clock::now() > give_up) return false;
  }
  return true;
}

}  // namespace poollab
