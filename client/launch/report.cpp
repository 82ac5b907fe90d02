#include "client/launch/report.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "client/view/timeline.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

std::vector<Report::CallUse> tally_calls(shim::CallLog& log, const Trace& trace) {
  std::vector<Report::CallUse> calls;
  for (const std::string_view name : shim::call_names) {
    Report::CallUse use{name};
    for (const shim::ThreadSlot& thread : log.threads()) {
      use.count += thread.totals.at(calls.size()).count;
      use.time += thread.totals.at(calls.size()).time;
    }
    calls.push_back(use);
  }
  for (const Row& row : trace.rows) {
    for (const Span& span : row.spans) {
      Report::CallUse& use = *std::ranges::find(calls, span.name, &Report::CallUse::name);
      use.longest = std::max(use.longest, span.end - span.start);
      if (span.outcome != unfinished) continue;
      ++use.count;
      use.time += span.end - span.start;
    }
  }
  return calls;
}

// `calls` is in the order of shim::Call.
std::string advise(const shim::RuleEntry& entry, const std::vector<Report::CallUse>& calls) {
  if (entry.matched > 0)
    return fmt::format("It matched {}, but when= or p= passed them over.",
                       counted(entry.matched, "call"));
  const shim::CallSet named = entry.rule.calls | entry.rule.calls_on_files;
  std::vector<std::string> own;
  std::vector<std::string> others;
  bool lists_otherwise = false;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const shim::CallSet call = shim::set_of(static_cast<shim::Call>(i));
    if (calls[i].count == 0) continue;
    ((named & call) != 0 ? own : others)
        .push_back(fmt::format("{} ({})", calls[i].name, calls[i].count));
    lists_otherwise |= (call & shim::directory_calls) != 0 && (named & shim::directory_calls) != 0;
  }
  if (!own.empty()) {
    return fmt::format(
        "The program called {}, but not on a path or thread that the rule names, or not while it "
        "was in force.",
        fmt::join(own, ", "));
  }
  if (others.empty()) return "No call of the program's was seen.";
  return fmt::format("Instead the program called {}.{}", fmt::join(others, ", "),
                     lists_otherwise ? " @dir catches a listing however it is made." : "");
}

}  // namespace

Report::Report(shim::Control& control, TimePoint began, std::string what_happened)
    : headline(std::move(what_happened)),
      seed(control.book.seed()),
      trace(trace_of(control.log, began, Clock::now())) {
  calls = tally_calls(control.log, trace);
  bool by_chance = false;
  for (const shim::RuleEntry& entry : control.book.entries()) {
    rules.push_back({std::string(entry.rule.text.view()), entry.matched, entry.fired,
                     entry.fired == 0 ? advise(entry, calls) : ""});
    by_chance |= entry.rule.chance < 1 || entry.rule.jitter > 0s;
  }
  std::erase_if(calls, [](const CallUse& use) { return use.count == 0; });
  std::ranges::sort(calls, std::greater(), &CallUse::time);

  if (by_chance) notes.push_back(fmt::format("POOLLAB_SEED={} repeats these faults.", seed));
  if (const std::uint64_t quick = control.log.dropped_quick()) {
    notes.push_back(fmt::format("The trace left out {} of under 1 ms; the totals include them.",
                                counted(quick, "call")));
  }
  if (const std::uint64_t others = control.log.dropped_others()) {
    notes.push_back(
        fmt::format("The trace overflowed and lost {}, so the findings cover only the start.",
                    counted(others, "call")));
  }
}

std::string draw_text(const Report& report, const Terminal& terminal) {
  const std::size_t width = std::clamp<std::size_t>(terminal.columns, 40, 120) - 1;
  std::string out =
      "\n" + terminal.paint(Ink::bold, "poollab: " + printable(report.headline)) + "\n\n";
  for (const Report::RuleUse& rule : report.rules) {
    out += fmt::format("rule {}: {}\n", printable(rule.text),
                       rule.fired > 0 ? "fired " + counted(rule.fired, "time")
                                      : terminal.paint(Ink::red, "never fired"));
    if (rule.fired == 0) out += wrap(rule.advice, width, "  ");
  }
  if (!report.rules.empty()) out += '\n';

  constexpr std::string_view columns = "{:<12}{:>10}{:>12}{:>12}\n";
  if (!report.calls.empty())
    out += terminal.paint(Ink::faint, fmt::format(columns, "call", "count", "time", "longest"));
  for (const Report::CallUse& call : report.calls) {
    out +=
        fmt::format(columns, call.name, call.count, time_text(call.time), time_text(call.longest));
  }
  if (!report.calls.empty()) out += '\n';

  const Timeline timeline = lay_out(report.trace);
  if (!timeline.lanes.empty()) out += draw_text(timeline, terminal);
  if (timeline.lanes.empty() && !report.calls.empty()) out += timeline.verdict.front() + "\n";
  for (const std::string& note : report.notes) out += wrap(note, width);
  return out;
}

std::string to_json(const Report& report) {
  std::vector<std::string> rules;
  std::vector<std::string> calls;
  rules.reserve(report.rules.size());
  calls.reserve(report.calls.size());
  for (const Report::RuleUse& rule : report.rules) {
    rules.push_back(fmt::format(R"({{"rule": {}, "matched": {}, "fired": {}, "advice": {}}})",
                                json_string(rule.text), rule.matched, rule.fired,
                                json_string(rule.advice)));
  }
  for (const Report::CallUse& call : report.calls) {
    calls.push_back(fmt::format(R"("{}": {{"count": {}, "time_ms": {:.3f}, "longest_ms": {:.3f}}})",
                                call.name, call.count, to_ms(call.time), to_ms(call.longest)));
  }
  return fmt::format(
      R"({{"summary": {}, "seed": {}, "rules": [{}], "calls": {{{}}}, "notes": {}, "dropped": {}, "findings": {}}})"
      "\n",
      json_string(report.headline), report.seed, fmt::join(rules, ", "), fmt::join(calls, ", "),
      json_strings(report.notes), report.trace.dropped, to_json(examine(report.trace)));
}

}  // namespace poollab
