#include "daemon/observe/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace poollab {
namespace {

constexpr Duration slow_turn = 5ms;

}  // namespace

void Recorder::Stint::describe(const Job& job) {
  executor = &job.executor;
  kind = job.order.kind;
  id = job.order.id;
  serial = job.serial;
  worker = job.worker;
  outcome = job.outcome;
  queued_at = job.queued_at;
  answered_at = job.answered_at;
  if (worker != Job::no_worker) started_at = job.started_at;
}

void Recorder::on_stint_over(const Job& job) {
  Stint& stint = stints_.add();
  stint.describe(job);
  stint.is_over = true;
  Totals& totals = totals_[&job.executor];
  if (stint.worker == Job::no_worker) {
    stint.started_at = stint.stopped_at = job.answered_at;
  } else {
    stint.stopped_at = job.stopped_at;
    totals.run.add(stint.stopped_at - stint.started_at);
  }
  totals.wait.add(stint.started_at - stint.queued_at);
}

void Recorder::on_ended(const Job& job, Outcome outcome) {
  ++totals_[&job.executor].by_outcome.at(static_cast<std::size_t>(outcome));
}

// A request that arrives as a turn begins waits for all of it, so a turn's length is the lag.
// Measuring that needs no timer, and an idle loop stays asleep.
void Recorder::on_turn(TimePoint start, TimePoint end) {
  const Duration length = end - start;
  worst_lag_ = std::max(worst_lag_, length);
  if (length >= slow_turn) slow_turns_.add() = {start, end};
  Turn& longest = longest_turns_.at(static_cast<std::size_t>(end.time_since_epoch() / 1s) % 2);
  if (end - longest.end > 1s || length > longest.end - longest.start) longest = {start, end};
}

Duration Recorder::recent_lag(TimePoint now) const {
  Duration lag{};
  for (const Turn& turn : longest_turns_) {
    if (now - turn.end < 2s) lag = std::max(lag, turn.end - turn.start);
  }
  return lag;
}

Totals Recorder::totals(const Executor& executor) const {
  const auto found = totals_.find(&executor);
  return found == totals_.end() ? Totals{} : found->second;
}

// The rows of one executor, filled from its stints.
class Recorder::Drawing {
 public:
  Drawing(const Executor& executor, TimePoint origin)
      : origin_(origin), queue_{RowKind::queue, executor.name(), executor.name() + " queue"} {
    for (const Tenure& tenure : executor.info().tenures) {
      Row& row = worker_row(workers_.size());
      row.from = since(tenure.from);
      if (tenure.until) row.until = since(*tenure.until);
    }
  }

  void add(const Stint& stint) {
    Span span{std::string(stint.kind),
              stint.id.empty() ? fmt::format("@{}", stint.serial) : stint.id,
              since(stint.queued_at), since(stint.started_at)};
    if (stint.worker != Job::no_worker) {
      queue_.spans.push_back(span);
      span.start = std::exchange(span.end, since(stint.stopped_at));
    }
    if (!stint.outcome) {
      span.outcome = stint.is_over ? "parked" : unfinished;
    } else if (stint.outcome != Outcome::done) {
      span.outcome = name_of(*stint.outcome);
      if (since(stint.answered_at) < span.end) span.answered = since(stint.answered_at);
    }
    Row& row = stint.worker == Job::no_worker ? queue_
                                              : worker_row(static_cast<std::size_t>(stint.worker));
    row.spans.push_back(std::move(span));
  }

  void move_into(Trace& trace) {
    std::ranges::move(workers_, std::back_inserter(trace.rows));
    trace.rows.push_back(std::move(queue_));
  }

 private:
  Duration since(TimePoint time) const { return std::max(time - origin_, Duration{}); }

  Row& worker_row(std::size_t number) {
    while (workers_.size() <= number) {
      const std::string_view noun = queue_.group == "loop" ? "job" : "worker";
      workers_.push_back({RowKind::worker, queue_.group,
                          fmt::format("{} {} {}", queue_.group, noun, workers_.size())});
    }
    return workers_[number];
  }

  TimePoint origin_;
  Row queue_;
  std::vector<Row> workers_;
};

Trace Recorder::trace(Executors executors, const JobTable& jobs) const {
  Trace trace{{}, started_at_, stints_.dropped() + requests_.dropped() + slow_turns_.dropped()};
  for (const auto& executor : executors) {
    Drawing drawing(*executor, started_at_);
    stints_.oldest_first([&](const Stint& stint) {
      if (stint.executor == executor.get()) drawing.add(stint);
    });
    for (const Job& job : jobs.all()) {
      if (&job.executor != executor.get() || job.parked) continue;
      Stint so_far;
      so_far.describe(job);
      so_far.stopped_at = Clock::now();
      if (so_far.worker == Job::no_worker) so_far.started_at = so_far.stopped_at;
      drawing.add(so_far);
    }
    drawing.move_into(trace);
  }

  Row loop{RowKind::loop, "loop", "loop"};
  slow_turns_.oldest_first([&](const Turn& turn) {
    loop.spans.push_back({"blocked", "", turn.start - started_at_, turn.end - started_at_});
  });
  Row requests{RowKind::requests, "loop", "loop requests"};
  requests_.oldest_first([&](const LoopRequest& request) {
    const Duration at = request.at - started_at_;
    requests.spans.push_back({std::string(request.name), "", at, at});
  });
  trace.rows.push_back(std::move(loop));
  trace.rows.push_back(std::move(requests));
  return trace;
}

}  // namespace poollab
