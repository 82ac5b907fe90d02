// What a lab may ask about a run. Times are in milliseconds.
#pragma once

#include "client/lab/expression.hpp"
#include "client/net/batch.hpp"
#include "daemon/observe/trace.hpp"

namespace poollab {

// Moments count from `origin`. Nothing if there is no such measure.
std::optional<Value> measure_batch(const Batch& batch, std::string_view what,
                                   std::span<const Value> arguments, TimePoint origin);

// Sets NAME.injected, .threads, .most_blocked, .saturated and .main_blocked from a traced program.
void measure_trace(const Trace& trace, const std::string& name, Facts& facts);

// The daemon's and its worker processes' proportional share of memory.
double memory_mib(const Facts& stats);

// Tells how busy other programs kept the machine.
class NoiseMeter {
 public:
  // Call it once every child has been waited for, or their time counts as somebody else's.
  bool was_noisy() const;

 private:
  static Duration others_time();
  TimePoint began_ = Clock::now();
  Duration others_before_ = others_time();
};

}  // namespace poollab
