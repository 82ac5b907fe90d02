#include "daemon/executors/loop_executor.hpp"

#include "daemon/executors/run_steps.hpp"

namespace poollab {

void LoopExecutor::resize(std::size_t /*size*/) {
  throw BadInput("the loop is one thread, and cannot be resized");
}

void LoopExecutor::borrow(Job& job) {
  ++borrowed_;
  // A job that was parked has let I/O in anyway; its client's next read resumes it.
  continue_later(job);
}

void LoopExecutor::continue_later(Job& job) {
  if (yield_ == Yield::to_io || must_yield_()) {
    loop_.after_io([this, &job] { run(job); });
  } else {
    loop_.before_io([this, &job] { run(job); });  // the false yield
  }
}

void LoopExecutor::run(Job& job) {
  if (job.worker == Job::no_worker) {
    job.begin_stint(free_lanes_.empty() ? lanes_++
                                        : free_lanes_.extract(free_lanes_.begin()).value());
  }
  // The deadline's timer cannot fire while the loop is held here, so look at the clock.
  const auto is_overdue = [&job] {
    return job.order.timeout && Clock::now() >= job.arrived_at + *job.order.timeout;
  };
  run_stint(
      job, [&job](const std::string& output) { job.table.deliver(job, output); },
      [&] { return yield_ == Yield::never && !is_overdue() && !must_yield_(); });

  const bool over = job.result.finished || job.result.failure;
  if (!over && is_overdue()) job.table.stop(job, Outcome::timed_out);
  if (over || job.outcome || job.is_ahead_of_client()) {
    job.table.take_back(job);
  } else {
    job.table.deliver(job, job.result.output);
    continue_later(job);
  }
}

void LoopExecutor::returned(Job& job) {
  --borrowed_;
  free_lanes_.insert(job.worker);
}

}  // namespace poollab
