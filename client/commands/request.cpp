// ping, readdir, sum, cancel, resize and get: one request, or several at once.
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "client/commands/command.hpp"
#include "client/net/batch.hpp"
#include "client/net/facts.hpp"
#include "client/view/terminal.hpp"
#include "daemon/base/program.hpp"
#include "daemon/base/text.hpp"
#include "daemon/http/head.hpp"

namespace poollab {
namespace {

// Turns "Match: [1,2]" lines, however they are cut up, into one JSON object as they arrive.
class MatchesAsJson {
 public:
  void add(std::string_view bytes) {
    unfinished_ += bytes;
    std::string out;
    std::string_view rest = unfinished_;
    for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;
         rest.remove_prefix(end + 1)) {
      if (!rest.starts_with(prefix)) continue;
      out.append(std::exchange(begun_, true) ? ",\n" : "{\"matches\": [\n")
          .append(rest.substr(prefix.size(), end - prefix.size()));
    }
    unfinished_ = std::string(rest);
    show(out);
  }

  void finish(const std::string& problem) const {
    show(fmt::format("{}]{}}}\n", begun_ ? "\n" : "{\"matches\": [",
                     problem.empty() ? "" : ", \"error\": " + json_string(problem)));
  }

 private:
  static constexpr std::string_view prefix = "Match: ";
  std::string unfinished_;
  bool begun_ = false;
};

std::string in_words(const Plan& plan, const std::string& body, Duration latency) {
  if (plan.verb == "ping")
    return fmt::format("{} ({})\n", printable(trim(body)), time_text(latency));
  if (plan.verb == "readdir") {
    std::string lines;
    for (const std::string& name : strings_from_json(body)) lines += printable(name) + "\n";
    return lines;
  }
  const Facts facts = Facts::from_json(body);
  if (plan.verb == "resize")
    return fmt::format("{}: {} workers, from {}\n", printable(facts.text("pool")),
                       facts.text("size"), facts.text("was"));
  if (facts.number("cancelled") == 0)
    return fmt::format("too late: the job finished while the cancel waited {}\n",
                       time_text(latency));
  return fmt::format("cancelled in {}; the job was {}\n", time_text(latency),
                     printable(facts.text("was")));
}

int send_one(HttpClient& client, const Plan& plan, bool json) {
  std::string body;
  MatchesAsJson matches;
  const bool streams = plan.verb == "sum" || plan.verb == "get";
  const bool streams_json = json && plan.verb == "sum";
  const Batch batch(client, plan, [&](std::string_view bytes) {
    if (streams_json) {
      matches.add(bytes);
    } else if (streams) {
      show(bytes);
    } else {
      body += bytes;
    }
  });
  client.loop().run_until([&] { return batch.is_done(); });

  const Result& result = batch.results().front();
  const std::string problem = result.ok ? "" : batch.problems().begin()->first;
  if (streams_json) matches.finish(problem);
  if (!result.ok && json && !streams_json) show(error_body(problem));
  if (!result.ok) throw std::runtime_error(problem);
  if (json && plan.verb == "ping")
    body = fmt::format("{{\"alive\": true, \"ms\": {:.3f}}}\n", to_ms(result.latency()));
  if (!streams) show(json ? body : in_words(plan, body, result.latency()));
  if (plan.verb == "sum" && !json && result.bytes == 0 && Terminal::at().is_terminal)
    show("No subset has that sum.\n");
  return 0;
}

std::string as_json(const std::vector<Result>& results) {
  std::vector<std::string> items;
  items.reserve(results.size());
  for (const Result& result : results) {
    items.push_back(fmt::format(
        R"({{"request": {}, "ok": {}, "status": {}, "finished_ms": {:.3f}, "queued_ms": {:.3f}, "bytes": {}}})",
        items.size() + 1, result.ok, result.status, to_ms(result.latency()),
        to_ms(result.queued.value_or(0s)), result.bytes));
  }
  return fmt::format("[\n  {}\n]\n", fmt::join(items, ",\n  "));
}

// In the order in which they finished, each with a bar: waiting, then running.
std::string as_table(const std::vector<Result>& results) {
  std::vector<std::size_t> order(results.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return results[i].latency(); });
  const Terminal terminal = Terminal::at();
  const auto cells = [longest = results[order.back()].latency()](Duration time) {
    return static_cast<std::size_t>((std::min(time, longest) * 36 + longest / 2) / longest);
  };
  constexpr std::string_view columns = "{:>7}  {:>6}  {:>9}  {:>9}  {}\n";
  std::string out = terminal.paint(Ink::faint, fmt::format(columns, "request", "status", "queued",
                                                           "finished", "░ queued  █ running"));
  for (const std::size_t i : order) {
    const Result& result = results[i];
    const std::size_t waiting = cells(std::min(result.queued.value_or(0s), result.latency()));
    out += fmt::format(
        columns, i + 1, result.ok || result.status > 200 ? std::to_string(result.status) : "cut",
        result.queued ? time_text(*result.queued) : "-", time_text(result.latency()),
        terminal.paint(Ink::amber, repeat("░", waiting)) +
            terminal.paint(Ink::blue, repeat("█", cells(result.latency()) - waiting)));
  }
  return out;
}

int send_many(HttpClient& client, const Plan& plan, bool json) {
  const Batch batch(client, plan);
  client.loop().run_until([&] { return batch.is_done(); });
  show(json ? as_json(batch.results()) : as_table(batch.results()));
  for (const auto& [problem, count] : batch.problems())
    fmt::print(stderr, "poollab: {} failed: {}\n", count, problem);
  return batch.problems().empty() ? 0 : 1;
}

}  // namespace

int request_command(Invocation& call) {
  PlanReader reader(std::string(call.name()), call.options());
  call.offer_url();
  call.offer_json();
  const Plan plan = reader.finish(call.read());
  raise_descriptor_limit();
  Loop loop;
  HttpClient client(loop, call.url());
  return plan.numbered ? send_many(client, plan, call.json()) : send_one(client, plan, call.json());
}

}  // namespace poollab
