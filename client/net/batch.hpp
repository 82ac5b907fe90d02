// Carries out a plan and keeps what came of each request.
#pragma once

#include <map>

#include "client/net/plan.hpp"

namespace poollab {

struct Result {
  // Latency counts from when a request was due, not from when it could be sent. Otherwise a stall
  // would hide by holding back the very requests that would have measured it.
  TimePoint due;
  std::optional<TimePoint> ended = {};
  int status = 0;
  bool ok = false;
  std::size_t bytes = 0;
  std::optional<Duration> queued = {};
  std::optional<Duration> ran = {};

  // So far, if it has not ended.
  Duration latency() const { return ended.value_or(Clock::now()) - due; }
};

class Batch : Pinned {
 public:
  // Starts at once. It must live as long as the loop turns.
  Batch(HttpClient& client, Plan plan, BodySink sink = {});

  void stop_sending();
  bool is_done() const { return !timer_.is_set() && answered_ == results_.size(); }

  const Plan& plan() const { return plan_; }
  const std::vector<Result>& results() const { return results_; }
  std::size_t answered() const { return answered_; }
  const std::string& first_body() const { return first_body_; }
  // Each different reason for failing, with its count.
  const std::map<std::string, std::size_t>& problems() const { return problems_; }

 private:
  void send_due();
  void record(std::size_t index, const Answer& answer);

  HttpClient& client_;
  Plan plan_;
  BodySink sink_;
  TimePoint began_;
  std::vector<Result> results_;
  std::size_t answered_ = 0;
  std::string first_body_;
  std::map<std::string, std::size_t> problems_;
  Timer timer_;
};

// By nearest rank; zero if there are none.
Duration percentile(std::vector<Duration> times, double fraction);

}  // namespace poollab
