// Runs jobs on the loop thread itself. While a step runs, no request is read and none answered.
#pragma once

#include <functional>
#include <set>

#include "daemon/jobs/job_table.hpp"

namespace poollab {

class LoopExecutor final : public Executor {
 public:
  // What a job does between two steps.
  enum class Yield : std::uint8_t {
    never,      // inline
    to_io,      // interleave
    to_itself,  // microtask: it looks like yielding, and I/O never gets a turn
  };

  // Once `must_yield` is true every job yields to I/O, so that a blocked daemon still shuts down.
  LoopExecutor(Loop& loop, Yield yield, std::size_t queue_limit, std::function<bool()> must_yield)
      : Executor("loop"),
        loop_(loop),
        yield_(yield),
        queue_limit_(queue_limit),
        must_yield_(std::move(must_yield)) {}

  ExecutorInfo info() const override { return {.kind = "loop", .size = 1, .most = 1}; }
  void resize(std::size_t size) override;
  bool is_full(const Job& /*job*/) const override { return borrowed_ > queue_limit_; }
  void borrow(Job& job) override;
  bool recall(Job& /*job*/) override { return false; }
  void returned(Job& job) override;

 private:
  void continue_later(Job& job);
  void run(Job& job);

  Loop& loop_;
  Yield yield_;
  std::size_t queue_limit_;
  std::function<bool()> must_yield_;
  std::size_t borrowed_ = 0;
  // Jobs that take turns have no worker. Each gets a lane in the trace instead.
  std::set<int> free_lanes_;
  int lanes_ = 0;
};

}  // namespace poollab
