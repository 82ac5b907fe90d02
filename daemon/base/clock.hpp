// The one clock. It is CLOCK_MONOTONIC, which the ring's timeouts and the shim use too.
#pragma once

#include <chrono>

namespace poollab {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using TimePoint = Clock::time_point;
using Duration = Clock::duration;

inline double to_ms(Duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

inline double to_seconds(Duration time) {
  return std::chrono::duration<double>(time).count();
}

inline Duration from_ms(double ms) {
  return std::chrono::round<Duration>(std::chrono::duration<double, std::milli>(ms));
}

}  // namespace poollab
