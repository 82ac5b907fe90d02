// Remembers what jobs and the loop did, for /stats, /metrics and /trace. Loop thread only.
#pragma once

#include <map>
#include <span>

#include "daemon/jobs/job_table.hpp"
#include "daemon/observe/histogram.hpp"
#include "daemon/observe/recent.hpp"
#include "daemon/observe/trace.hpp"

namespace poollab {

using Executors = std::span<const std::unique_ptr<Executor>>;

struct Totals {
  std::array<std::uint64_t, outcome_names.size()> by_outcome{};
  Histogram wait;
  Histogram run;
};

class Recorder final : public JobObserver {
 public:
  void on_stint_over(const Job& job) override;
  void on_ended(const Job& job, Outcome outcome) override;
  // `name` must be a literal.
  void on_loop_request(std::string_view name, TimePoint at) { requests_.add() = {name, at}; }
  void on_turn(TimePoint start, TimePoint end);

  TimePoint started_at() const { return started_at_; }
  Totals totals(const Executor& executor) const;
  // The longest that the loop kept I/O waiting: in the last second or two, and ever.
  Duration recent_lag(TimePoint now) const;
  Duration worst_lag() const { return worst_lag_; }

  Trace trace(Executors executors, const JobTable& jobs) const;

 private:
  struct Stint {
    void describe(const Job& job);
    const Executor* executor = nullptr;
    std::string_view kind;
    std::string id;
    std::uint64_t serial = 0;
    int worker = Job::no_worker;
    std::optional<Outcome> outcome;
    bool is_over = false;
    TimePoint queued_at, started_at, stopped_at, answered_at;
  };
  struct LoopRequest {
    std::string_view name;
    TimePoint at;
  };
  struct Turn {
    TimePoint start, end;
  };
  class Drawing;

  TimePoint started_at_ = Clock::now();
  std::map<const Executor*, Totals> totals_;
  Recent<Stint, 8192> stints_;
  Recent<LoopRequest, 4096> requests_;
  Recent<Turn, 1024> slow_turns_;
  std::array<Turn, 2> longest_turns_{};  // of an even second and of an odd one
  Duration worst_lag_{};
};

}  // namespace poollab
