// Requests at a fixed rate, as users arrive: without waiting for the answers to earlier ones.
#include <fmt/ranges.h>

#include "client/commands/command.hpp"
#include "client/net/batch.hpp"
#include "client/view/terminal.hpp"
#include "daemon/base/program.hpp"
#include "daemon/base/text.hpp"
#include "daemon/ring/stop_signals.hpp"

namespace poollab {
namespace {

void show_progress(const Batch& batch, Timer& timer) {
  write_all(STDERR_FILENO, fmt::format("\r\033[Ksent {} of {}, answered {}, waiting {}",
                                       batch.results().size(), batch.plan().count, batch.answered(),
                                       batch.results().size() - batch.answered()));
  timer.after(200ms, [&batch, &timer] { show_progress(batch, timer); });
}

std::string summarise(const Batch& batch, Duration elapsed, bool json) {
  std::vector<Duration> latencies;
  for (const Result& result : batch.results()) {
    if (result.ok) latencies.push_back(result.latency());
  }
  const std::size_t sent = batch.results().size();
  const double rate = static_cast<double>(latencies.size()) / to_seconds(elapsed);
  std::vector<std::string> ranks;
  std::vector<std::string> problems;
  for (const auto& [name, fraction] :
       {std::pair("p50", 0.5), {"p90", 0.9}, {"p99", 0.99}, {"max", 1.0}}) {
    const Duration time = percentile(latencies, fraction);
    ranks.push_back(json ? fmt::format(R"("{}_ms": {:.3f})", name, to_ms(time))
                         : fmt::format("{} {}", name, time_text(time)));
  }
  for (const auto& [problem, count] : batch.problems()) {
    problems.push_back(json ? fmt::format("{}: {}", json_string(problem), count)
                            : fmt::format("failed      {}: {}\n", count, problem));
  }
  if (json) {
    return fmt::format(
        R"({{"sent": {}, "ok": {}, "unanswered": {}, "ok_per_second": {:.1f}, {}, "failed": {{{}}}}})"
        "\n",
        sent, latencies.size(), sent - batch.answered(), rate, fmt::join(ranks, ", "),
        fmt::join(problems, ", "));
  }
  std::string text =
      fmt::format("sent        {} in {}\nsucceeded   {}, or {:.1f} a second\n{}", sent,
                  time_text(elapsed), latencies.size(), rate, fmt::join(problems, ""));
  if (sent > batch.answered()) text += fmt::format("unanswered  {}\n", sent - batch.answered());
  if (!latencies.empty())
    text += fmt::format("latency     {}, from when each was due\n", fmt::join(ranks, ", "));
  return text;
}

}  // namespace

int load_command(Invocation& call) {
  PlanReader reader("load", call.options());
  call.offer_url();
  call.offer_json();
  const Plan plan = reader.finish(call.read(reader.operand_rule()));
  raise_descriptor_limit();

  Loop loop;
  bool interrupted = false;
  const StopSignals signals(loop, [&] { interrupted = true; });
  HttpClient client(loop, call.url());
  const Batch batch(client, plan);
  Timer progress(loop.timers());
  const bool watched = Terminal::at(STDERR_FILENO).is_terminal;
  if (watched) show_progress(batch, progress);
  loop.run_until([&] { return interrupted || batch.is_done(); });

  if (watched) write_all(STDERR_FILENO, "\r\033[K");
  // The last request was due one interval before the end of the time asked for.
  const Duration planned =
      from_ms(1000 * static_cast<double>(batch.results().size()) / plan.per_second);
  show(
      summarise(batch, std::max(Clock::now() - batch.results().front().due, planned), call.json()));
  return batch.is_done() && batch.problems().empty() ? 0 : 1;
}

}  // namespace poollab
