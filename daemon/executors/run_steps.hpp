// The loop over steps. Threads, worker processes and the event loop all run work through this.
#pragma once

#include <algorithm>
#include <new>

#include "daemon/jobs/job.hpp"

namespace poollab {

// Steps until the work finishes or fails, or `carry_on` says no. Output is gathered, and goes to
// `emit` when there is much of it or it has waited a millisecond. The result holds the rest.
template <class Emit, class CarryOn>
StintResult run_steps(Work& work, Emit emit, CarryOn carry_on) {
  StintResult result;
  TimePoint due = TimePoint::max();
  try {
    while (!work.stop_requested()) {
      result.finished = work.step(result.output) == Step::done;
      if (result.finished) break;
      if (!result.output.empty()) {
        const TimePoint now = Clock::now();
        due = std::min(due, now + 1ms);
        if (result.output.size() >= step_output_bytes || now >= due) {
          emit(std::exchange(result.output, {}));
          due = TimePoint::max();
        }
      }
      if (!carry_on()) break;
    }
  } catch (const Refusal& refusal) {
    result.failure = refusal;
  } catch (const std::bad_alloc&) {
    result.failure.emplace(Status::unavailable, "out of memory");
  } catch (const std::exception& error) {
    result.failure.emplace(Status::internal_error, error.what());
  }
  return result;
}

// Runs a stint of a job, which pauses by itself when it gets too far ahead of its client.
template <class Emit, class CarryOn>
void run_stint(Job& job, Emit emit, CarryOn carry_on) {
  const auto count_and_emit = [&](std::string&& output) {
    job.produced_bytes += output.size();
    emit(std::move(output));
  };
  job.result = run_steps(job.work(), count_and_emit,
                         [&] { return !job.is_ahead_of_client() && carry_on(); });
  job.produced_bytes += job.result.output.size();
  job.stopped_at = Clock::now();
}

}  // namespace poollab
