// A job is work, somebody who waits for it, and an executor that runs it. The job table owns it
// and lends it to the executor for a stint; the fields below say who may touch what.
#pragma once

#include <array>
#include <atomic>
#include <list>
#include <memory>
#include <optional>
#include <string>

#include "daemon/base/errors.hpp"
#include "daemon/ring/timer.hpp"
#include "daemon/work/work.hpp"

namespace poollab {

class Executor;
class JobTable;
struct Job;

enum class Outcome : std::uint8_t {
  done,
  failed,
  refused,
  cancelled,
  disconnected,
  timed_out,
  shut_down
};
inline constexpr std::array<std::string_view, 7> outcome_names{
    "done", "failed", "refused", "cancelled", "disconnected", "timed_out", "shut_down"};

inline std::string_view name_of(Outcome outcome) {
  return outcome_names.at(static_cast<std::size_t>(outcome));
}

struct Ending {
  Outcome outcome = Outcome::done;
  Status status = Status::ok;
  std::string_view text;  // the last of the output if done, or else the cause
};

// Whoever waits for a job. Called on the loop thread.
class JobListener : Pinned {
 public:
  virtual ~JobListener() = default;
  virtual void on_accepted(Job& /*job*/) {}
  virtual void on_output(Job& /*job*/, std::string_view /*bytes*/) {}
  // Exactly once, and last.
  virtual void on_end(Job& job, const Ending& ending) = 0;
};

// What a stint came to.
struct StintResult {
  bool finished = false;  // if not, and there is no failure, the job was paused or stopped
  std::string output;     // not yet delivered
  std::optional<Refusal> failure;
};

struct JobOrder {
  std::string_view kind;  // a literal, such as "readdir"
  std::unique_ptr<Work> work;
  std::string id = {};    // the client's name for it, if any
  std::string path = {};  // for --per-path-limit
  std::optional<Duration> timeout = {};
};

struct Job : Pinned {
  static constexpr int no_worker = -1;
  // How far a job may run ahead of its client.
  static constexpr std::size_t window_bytes = std::size_t{1} << 20;

  Job(JobTable& owner, Timers& timers, Executor& runs_on, JobOrder what)
      : table(owner), executor(runs_on), order(std::move(what)), deadline(timers) {}

  Work& work() const { return *order.work; }
  // The client's name for it, or "@" and its serial number.
  std::string id() const { return order.id.empty() ? "@" + std::to_string(serial) : order.id; }
  bool has_started() const { return first_started_at.has_value() || worker != no_worker; }
  bool is_ahead_of_client() const { return produced_bytes >= allowed_bytes; }

  void begin_stint(int on_worker) {
    started_at = Clock::now();
    worker.store(on_worker, std::memory_order_release);
  }

  // Fixed.
  JobTable& table;
  Executor& executor;
  JobOrder order;
  std::uint64_t serial = 0;
  TimePoint arrived_at;

  // The loop thread's.
  std::list<Job>::iterator place;
  std::unique_ptr<JobListener> listener;
  Timer deadline;
  TimePoint queued_at;
  std::optional<TimePoint> first_started_at;  // set once a stint has ended
  std::optional<Outcome> outcome;             // set when the client is answered
  TimePoint answered_at;
  std::size_t delivered_bytes = 0;
  bool parked = false;

  // The runner's, during a stint. The loop may read started_at once it has seen `worker` set.
  TimePoint started_at;
  TimePoint stopped_at;
  std::size_t produced_bytes = 0;
  StintResult result;
  std::string checkpoint;  // where a worker process paused

  // Shared.
  std::atomic<int> worker = no_worker;
  std::atomic<std::size_t> allowed_bytes = window_bytes;
};

}  // namespace poollab
