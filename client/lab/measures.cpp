#include "client/lab/measures.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "client/view/findings.hpp"
#include "daemon/base/files.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

using Results = std::vector<Result>;

template <class Keep>
double count(const Results& results, Keep keep) {
  return static_cast<double>(std::ranges::count_if(results, keep));
}

template <class Read>
double rank_ms(const Results& results, double fraction, Read read) {
  std::vector<Duration> times(results.size());
  std::ranges::transform(results, times.begin(), read);
  return to_ms(percentile(std::move(times), fraction));
}

// A request that queued behind another waited for most of that one's run.
double started_at_once(const Results& results) {
  const Duration shortest_run =
      from_ms(rank_ms(results, 0, [](const Result& r) { return r.ran.value_or(24h); }));
  return count(results, [&](const Result& r) { return r.queued && *r.queued < shortest_run / 2; });
}

}  // namespace

std::optional<Value> measure_batch(const Batch& batch, std::string_view what,
                                   std::span<const Value> arguments, TimePoint origin) {
  const Results& results = batch.results();
  if (what == "within" && arguments.size() == 1 && std::holds_alternative<double>(arguments[0])) {
    return count(results, [&](const Result& r) {
      return r.ok && to_ms(r.latency()) <= std::get<double>(arguments[0]);
    });
  }
  if (!arguments.empty()) return std::nullopt;

  using Named = std::pair<std::string_view, double>;
  for (const auto& [name, status] :
       {Named{"cancelled", 499}, {"crashed", 500}, {"refused", 503}, {"timed_out", 504}}) {
    if (what == name)
      return count(results, [wanted = status](const Result& r) { return r.status == wanted; });
  }
  for (const auto& [name, fraction] :
       {Named{"fastest", 0}, {"median", 0.5}, {"p99", 0.99}, {"slowest", 1}}) {
    if (what == name)
      return rank_ms(results, fraction, [](const Result& r) { return r.latency(); });
  }
  const auto ended = [origin](const Result& r) { return r.ended.value_or(Clock::now()) - origin; };
  if (what == "first_end") return rank_ms(results, 0, ended);
  if (what == "last_end") return rank_ms(results, 1, ended);
  if (what == "queued")
    return rank_ms(results, 1, [](const Result& r) { return r.queued.value_or(0s); });
  if (what == "count") return static_cast<double>(results.size());
  if (what == "ok") return count(results, &Result::ok);
  if (what == "pending") return count(results, [](const Result& r) { return !r.ended; });
  if (what == "at_once") return started_at_once(results);
  if (what == "body") return std::string(trim(batch.first_body()));
  return std::nullopt;
}

void measure_trace(const Trace& trace, const std::string& name, Facts& facts) {
  double injections = 0;
  Duration main_blocked{};
  for (const Row& row : trace.rows) {
    for (const Span& span : row.spans) {
      if (span.outcome != injected) continue;
      ++injections;
      if (row.kind == RowKind::main) main_blocked += span.end - span.start;
    }
  }
  const std::vector<Crowding> groups = examine(trace).groups;
  const Crowding busiest =
      groups.empty() ? Crowding{} : std::ranges::max(groups, {}, &Crowding::most_busy);
  facts.set(name + ".injected", injections);
  facts.set(name + ".main_blocked", to_ms(main_blocked));
  facts.set(name + ".threads", static_cast<double>(busiest.members));
  facts.set(name + ".most_blocked", static_cast<double>(busiest.most_busy));
  facts.set(name + ".saturated", busiest.saturated ? 1.0 : 0.0);
}

double memory_mib(const Facts& stats) {
  std::set<std::string> pids{stats.text("pid")};
  for (const std::string& pool : stats.members("pools")) {
    const std::string members = fmt::format("pools.{}.members", pool);
    for (const std::string& index : stats.members(members))
      pids.insert(stats.text(fmt::format("{}.{}.pid", members, index)));
  }
  long total_kib = 0;
  for (const std::string& pid : pids)
    total_kib += proc_field(fmt::format("/proc/{}/smaps_rollup", pid), "Pss:");
  return static_cast<double>(total_kib) / 1024;
}

Duration NoiseMeter::others_time() {
  std::string label;
  std::array<std::int64_t, 8> ticks{};  // user, nice, system, idle, iowait, irq, softirq, steal
  std::ifstream stat("/proc/stat");
  stat >> label;
  for (std::int64_t& field : ticks) stat >> field;
  Duration time =
      (ticks[0] + ticks[1] + ticks[2] + ticks[7]) * (Duration(1s) / ::sysconf(_SC_CLK_TCK));
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    ::getrusage(who, &usage);
    for (const timeval& part : {usage.ru_utime, usage.ru_stime})
      time -= (part.tv_sec * 1s) + (part.tv_usec * 1us);
  }
  return time;
}

bool NoiseMeter::was_noisy() const {
  return others_time() - others_before_ > (Clock::now() - began_) / 5 + 20ms;
}

}  // namespace poollab
