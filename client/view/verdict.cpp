#include "client/view/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "client/view/terminal.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

using Sentences = std::vector<std::string>;

struct Tally {
  std::size_t count = 0;
  Duration total{};
  Duration longest{};
  const Span* longest_span = nullptr;

  void add(const Span& span, Duration time) {
    ++count;
    total += time;
    if (longest_span == nullptr || time > longest) longest_span = &span;
    longest = std::max(longest, time);
  }
};

std::string about_pool(const Crowding& pool) {
  // More than a picture shows one by one did not all wait at the same time.
  const std::string waited = counted(pool.waited, "request") + (pool.waited > 6 ? " in all" : "");
  if (pool.saturated) {
    const std::string who =
        pool.full_members == 1 ? fmt::format("The only {} worker was", pool.group)
        : pool.full_members == 2
            ? fmt::format("Both {} workers were", pool.group)
            : fmt::format("All {} {} workers were", pool.full_members, pool.group);
    return fmt::format("{} busy for {} while {} waited.", who, time_text(pool.full_time), waited);
  }
  if (pool.waited > 0) {
    return fmt::format("{} waited up to {}, but not because the {} pool was full.", waited,
                       time_text(pool.longest_wait), pool.group);
  }
  return fmt::format("No request waited for the {} pool: at most {} of its {} ran at once.",
                     pool.group, pool.most_busy, counted(pool.members, "worker"));
}

std::string about_threads(const Crowding& group) {
  if (group.full.empty()) {
    return fmt::format("At most {} of the {} of {} blocked at once, mostly in {}: no saturation.",
                       group.most_busy, counted(group.members, "thread"), group.group,
                       group.main_activity);
  }
  const std::string blocked = fmt::format("{0} of {0} thread{1} of {2} {3} inside {4} for {5}",
                                          group.full_members, group.full_members == 1 ? "" : "s",
                                          group.group, group.full_members == 1 ? "was" : "were",
                                          group.main_activity, time_text(group.full_time));
  if (group.saturated) return "Saturated: " + blocked + ", and more slow calls followed at once.";
  if (group.full_at_the_end) return "Stuck: " + blocked + ", and had not come out by the end.";
  return blocked + ", but no more work followed: no saturation was seen.";
}

void add_abandoned(Sentences& out, const Trace& trace, const Findings& findings) {
  Tally held;
  for (const Row& row : trace.rows) {
    for (const Span& span : row.spans) {
      const Duration after = span.end - span.answered.value_or(span.end);
      if (row.kind == RowKind::worker && after >= 2 * findings.noticeable()) held.add(span, after);
    }
  }
  if (held.count == 0) return;
  out.push_back(fmt::format("{} kept a worker for up to {} after the client was answered.",
                            counted(held.count, "job"), time_text(held.longest)));
}

void add_loop(Sentences& out, const Trace& trace, const Findings& findings) {
  if (std::ranges::find(trace.rows, RowKind::loop, &Row::kind) == trace.rows.end()) return;
  Tally stalls;
  Tally pings;
  for (const Row& row : trace.rows) {
    for (const Span& span : row.spans) {
      if (span.end < findings.window.start || span.start > findings.window.end) continue;
      const Duration time = span.end - span.start;
      if (row.kind == RowKind::loop && time >= 2 * findings.noticeable()) stalls.add(span, time);
      if (row.kind == RowKind::requests && span.name == "ping") pings.add(span, time);
    }
  }
  std::string text = stalls.count == 0
                         ? "The loop was free"
                         : fmt::format("The loop was blocked for {}", time_text(stalls.total));
  if (pings.count > 0) text += fmt::format("; it answered {}", counted(pings.count, "ping"));
  if (pings.longest > 0s) text += fmt::format(", the slowest in {}", time_text(pings.longest));
  out.push_back(text + ".");
}

void add_main_threads(Sentences& out, const Trace& trace) {
  std::vector<std::pair<const Row*, Tally>> blocked;
  for (const Row& row : trace.rows) {
    if (row.kind != RowKind::main) continue;
    Tally calls;
    for (const Span& span : row.spans) {
      if (is_blocking(row.kind, span)) calls.add(span, span.end - span.start);
    }
    if (calls.total >= 10ms) blocked.emplace_back(&row, calls);
  }
  std::ranges::sort(blocked, std::greater(), [](const auto& entry) { return entry.second.total; });
  constexpr std::size_t most = 3;
  for (const auto& [row, calls] : std::span(blocked).first(std::min(blocked.size(), most))) {
    const Span& worst = *calls.longest_span;
    out.push_back(fmt::format(
        "The main thread of {} was blocked for {} in {}{}{}.", row->group, time_text(calls.total),
        calls.count > 1
            ? fmt::format("{} calls; the longest, {}, was ", calls.count, time_text(calls.longest))
            : "",
        worst.name, worst.detail.empty() ? "" : " of " + worst.detail));
  }
  if (blocked.size() > most) out.push_back(fmt::format("So were {} more.", blocked.size() - most));
}

}  // namespace

std::vector<std::string> put_into_words(const Trace& trace, const Findings& findings) {
  Sentences out;
  for (const Crowding& group : findings.groups) {
    if (group.traced_from_outside) {
      out.push_back(about_threads(group));
    } else if (group.group != "loop") {
      out.push_back(about_pool(group));
    }
  }
  add_abandoned(out, trace, findings);
  add_loop(out, trace, findings);
  add_main_threads(out, trace);
  if (out.empty()) out.emplace_back("No thread was seen to block for long.");
  if (trace.dropped > 0)
    out.push_back(fmt::format("The trace had no room for {}.", counted(trace.dropped, "event")));
  for (std::string& sentence : out) sentence = printable(sentence);
  return out;
}

}  // namespace poollab
