// The one idea: work is a resumable computation. Whoever runs it calls step() until it is done,
// and may stop, pause or move it between two steps. One thread at a time touches it, except for
// the stop flag.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

#include "daemon/base/pinned.hpp"

namespace poollab {

enum class Step : bool { more, done };

// A step returns once it has appended about this much.
inline constexpr std::size_t step_output_bytes = std::size_t{64} * 1024;

class Work : Pinned {
 public:
  virtual ~Work() = default;

  // Does a bounded amount of work and appends any output. Fails by throwing, a Refusal at best.
  virtual Step step(std::string& out) = 0;

  // Nothing can safely stop a thread from outside. This flag only asks.
  void request_stop() { stop_.store(true, std::memory_order_relaxed); }
  bool stop_requested() const { return stop_.load(std::memory_order_relaxed); }

  // For work that may run in another process: claim here the memory that it will use there, and
  // describe what is left to do, for restore_work().
  virtual void reserve_memory() {}
  virtual std::string save() const { throw std::logic_error("this work cannot leave the process"); }

 private:
  std::atomic<bool> stop_ = false;
};

// Work whose whole point is to wait for its turn.
class NoWork final : public Work {
 public:
  Step step(std::string& /*out*/) override { return Step::done; }
  std::string save() const override { return ""; }
};

}  // namespace poollab
