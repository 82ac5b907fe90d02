#include "client/net/batch.hpp"

#include <algorithm>
#include <cmath>

namespace poollab {

Batch::Batch(HttpClient& client, Plan plan, BodySink sink)
    : client_(client),
      plan_(std::move(plan)),
      sink_(std::move(sink)),
      timer_(client.loop().timers()) {
  client.open();
  began_ = Clock::now();
  send_due();
}

void Batch::send_due() {
  const bool paced = plan_.per_second > 0;
  // Falling behind must not stop answers being read, or each request would need a new connection.
  const std::size_t pause_at = paced ? results_.size() + 64 : plan_.count;
  while (results_.size() < plan_.count) {
    const std::size_t index = results_.size();
    const TimePoint due =
        paced ? began_ + from_ms(1000 * static_cast<double>(index) / plan_.per_second) : began_;
    if (due > Clock::now() || index == pause_at) {
      timer_.at(due, [this] { send_due(); });
      return;
    }
    results_.push_back({due});
    try {
      client_.send(
          plan_.nth(index), [this, index](const Answer& answer) { record(index, answer); }, sink_);
    } catch (const std::runtime_error& error) {
      if (!paced) throw;
      results_.back().ended = Clock::now();
      ++answered_;
      const std::string_view cause = error.what();
      ++problems_[std::string(cause.substr(0, cause.find('\n')))];
    }
  }
}

void Batch::record(std::size_t index, const Answer& answer) {
  Result& result = results_[index];
  result = {result.due,   answer.ended,  answer.status, answer.ok(),
            answer.bytes, answer.queued, answer.ran};
  if (++answered_ == 1) first_body_ = answer.body;
  if (!answer.ok()) ++problems_[answer.problem()];
}

void Batch::stop_sending() {
  timer_.cancel();
}

Duration percentile(std::vector<Duration> times, double fraction) {
  if (times.empty()) return {};
  const auto rank =
      static_cast<std::ptrdiff_t>(std::ceil(fraction * static_cast<double>(times.size())));
  const auto wanted = times.begin() + std::max<std::ptrdiff_t>(rank - 1, 0);
  std::nth_element(times.begin(), wanted, times.end());
  return *wanted;
}

}  // namespace poollab
