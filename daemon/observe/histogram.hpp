// Counts of durations in fixed buckets, as Prometheus wants them.
#pragma once

#include <array>
#include <cstdint>

#include "daemon/base/clock.hpp"

namespace poollab {

struct Histogram {
  static constexpr std::array<Duration, 12> bounds{100us, 500us, 1ms, 5ms, 10ms, 50ms,
                                                   100ms, 500ms, 1s,  2s,  10s,  60s};

  void add(Duration time) {
    std::size_t bucket = 0;
    while (bucket < bounds.size() && time > bounds[bucket]) ++bucket;
    ++counts[bucket];
    sum += time;
  }

  std::array<std::uint64_t, bounds.size() + 1> counts{};
  Duration sum{};
};

}  // namespace poollab
