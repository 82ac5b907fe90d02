#include "daemon/jobs/job_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "daemon/base/text.hpp"

namespace poollab {
namespace {

Refusal explain(Outcome why, bool had_started) {
  const std::string_view when =
      had_started ? "after the job had started" : "in the queue; the job never started";
  switch (why) {
    case Outcome::timed_out:
      return {Status::deadline_passed, fmt::format("the deadline passed {}", when)};
    case Outcome::shut_down:
      return {Status::unavailable, fmt::format("stopped by the daemon's shutdown {}", when)};
    case Outcome::disconnected:
      return {Status::cancelled, fmt::format("the client closed its side, so cancelled {}", when)};
    default: return {Status::cancelled, fmt::format("cancelled {}", when)};
  }
}

}  // namespace

std::string_view name_of(JobState state) {
  constexpr std::array<std::string_view, 4> names{"queued", "running", "parked", "abandoned"};
  return names.at(static_cast<std::size_t>(state));
}

JobState state_of(const Job& job) {
  if (job.outcome) return JobState::abandoned;
  if (job.parked) return JobState::parked;
  return job.worker == Job::no_worker ? JobState::queued : JobState::running;
}

void JobTable::submit(JobOrder order, Executor& executor, std::unique_ptr<JobListener> listener) {
  if (!order.id.empty() && named_.contains(order.id)) {
    throw Refusal(Status::conflict, fmt::format("the id {} is in use", quote(order.id)));
  }
  Job& job = jobs_.emplace_back(*this, loop_.timers(), executor, std::move(order));
  job.place = std::prev(jobs_.end());
  job.serial = ++last_serial_;
  job.arrived_at = loop_.now();
  if (executor.is_full(job)) {
    observer_.on_ended(job, Outcome::refused);
    jobs_.pop_back();
    throw Refusal(Status::unavailable,
                  fmt::format("the queue of {} is at its --queue-limit", quote(executor.name())));
  }

  ++unanswered_;
  if (!job.order.id.empty()) named_.emplace(job.order.id, &job);
  if (job.order.timeout) {
    job.deadline.at(job.arrived_at + *job.order.timeout,
                    [this, &job] { stop(job, Outcome::timed_out); });
  }
  job.listener = std::move(listener);
  job.listener->on_accepted(job);
  lend(job);
}

void JobTable::lend(Job& job) {
  job.parked = false;
  job.queued_at = loop_.now();
  job.executor.borrow(job);
}

void JobTable::deliver(Job& job, std::string_view output) {
  if (job.outcome || output.empty()) return;
  job.delivered_bytes += output.size();
  job.listener->on_output(job, output);
}

void JobTable::take_back(Job& job) {
  const StintResult result = std::exchange(job.result, {});
  if (!result.finished) deliver(job, result.output);
  if (result.failure) {
    end(job, {Outcome::failed, result.failure->status(), result.failure->what()});
  } else if (result.finished) {
    end(job, {Outcome::done, Status::ok, result.output});
  }
  close_stint(job);
  if (job.outcome) {
    jobs_.erase(job.place);
    return;
  }
  job.parked = true;
  if (!job.is_ahead_of_client()) lend(job);  // the client caught up meanwhile
}

void JobTable::close_stint(Job& job) {
  observer_.on_stint_over(job);
  job.executor.returned(job);
  if (job.worker == Job::no_worker) return;
  if (!job.first_started_at) job.first_started_at = job.started_at;
  job.worker.store(Job::no_worker, std::memory_order_relaxed);
}

void JobTable::note_backlog(Job& job, std::size_t unsent_bytes) {
  if (unsent_bytes > Job::window_bytes / 2) return;
  job.allowed_bytes = job.delivered_bytes + Job::window_bytes - unsent_bytes;
  if (job.parked) lend(job);
}

JobState JobTable::stop(Job& job, Outcome why) {
  if (job.outcome) return JobState::abandoned;
  job.work().request_stop();
  const bool dequeued = !job.parked && job.executor.recall(job);
  const JobState state = job.parked ? JobState::parked
                         : dequeued ? JobState::queued
                                    : JobState::running;
  const Refusal cause = explain(why, !dequeued || job.has_started());
  end(job, {why, cause.status(), cause.what()});
  if (dequeued) close_stint(job);
  if (state != JobState::running) jobs_.erase(job.place);
  return state;
}

// The youngest first, so that no queued job starts in the place of one that was just stopped.
void JobTable::stop_all(Outcome why) {
  std::vector<Job*> jobs;
  for (Job& job : jobs_) jobs.push_back(&job);
  std::for_each(jobs.rbegin(), jobs.rend(), [&](Job* job) { stop(*job, why); });
}

void JobTable::end(Job& job, const Ending& ending) {
  if (job.outcome) return;
  job.outcome = ending.outcome;
  job.answered_at = loop_.now();
  job.deadline.cancel();
  --unanswered_;
  if (!job.order.id.empty()) named_.erase(job.order.id);
  observer_.on_ended(job, ending.outcome);
  job.listener->on_end(job, ending);
}

Job* JobTable::find(std::string_view id) {
  if (id.starts_with('@')) {
    std::uint64_t serial = 0;
    const char* const last = id.data() + id.size();
    return std::from_chars(id.data() + 1, last, serial).ptr == last ? find(serial) : nullptr;
  }
  const auto found = named_.find(id);
  return found == named_.end() ? nullptr : found->second;
}

Job* JobTable::find(std::uint64_t serial) {
  const auto found = std::ranges::find(jobs_, serial, &Job::serial);
  return found == jobs_.end() || found->outcome ? nullptr : &*found;
}

}  // namespace poollab
