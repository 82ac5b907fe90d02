#include "client/view/findings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "client/view/verdict.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

using Rows = std::vector<const Row*>;

Interval window_of(const Trace& trace) {
  for (const bool only_blocking : {true, false}) {
    Interval window{Duration::max(), Duration::min()};
    for (const Row& row : trace.rows) {
      for (const Span& span : row.spans) {
        const bool matters = row.kind == RowKind::queue ||
                             (row.kind != RowKind::loop && is_blocking(row.kind, span));
        if (only_blocking && !matters) continue;
        window = {std::min(window.start, span.start), std::max(window.end, span.end)};
      }
    }
    if (window.start <= window.end)
      return {window.start, std::max(window.end, window.start + 100us)};
  }
  return {0s, 1s};
}

// At this time, so many more members are alive and busy, and so many more jobs wait.
struct Change {
  Duration at;
  std::int8_t alive, busy, waiting;
};

std::vector<Change> changes_in(const Rows& rows, Duration noticeable) {
  std::vector<Change> changes;
  for (const Row* row : rows) {
    const bool is_queue = row->kind == RowKind::queue;
    if (!is_queue) changes.push_back({row->from, 1, 0, 0});
    if (!is_queue && row->until) changes.push_back({*row->until, -1, 0, 0});
    for (const Span& span : row->spans) {
      if (is_queue && span.end - span.start >= noticeable) {
        changes.insert(changes.end(), {{span.start, 0, 0, 1}, {span.end, 0, 0, -1}});
      } else if (is_blocking(row->kind, span)) {
        changes.insert(changes.end(), {{span.start, 0, 1, 0}, {span.end, 0, -1, 0}});
      }
    }
  }
  std::ranges::sort(changes, {}, &Change::at);
  return changes;
}

void find_full_intervals(Crowding& crowd, const Rows& rows, Duration noticeable) {
  const std::vector<Change> changes = changes_in(rows, noticeable);
  std::map<std::size_t, Duration> full_time_by_size;
  std::int64_t alive = 0;
  std::int64_t busy = 0;
  std::int64_t waiting = 0;
  for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
    alive += changes[i].alive;
    busy += changes[i].busy;
    waiting += changes[i].waiting;
    const Interval stretch{changes[i].at, changes[i + 1].at};
    if (stretch.length() == 0s) continue;
    crowd.members =
        std::max(crowd.members, static_cast<std::size_t>(std::max<std::int64_t>(alive, 0)));
    crowd.most_busy = std::max(crowd.most_busy, static_cast<std::size_t>(busy));
    if (busy == 0 || busy < alive || (waiting == 0 && !crowd.traced_from_outside)) continue;
    full_time_by_size[static_cast<std::size_t>(busy)] += stretch.length();
    // A worker going from one job to the next is not a free worker.
    if (crowd.full.empty() || stretch.start - crowd.full.back().end > noticeable / 2)
      crowd.full.push_back(stretch);
    crowd.full.back().end = stretch.end;
  }
  std::erase_if(crowd.full, [&](const Interval& full) { return full.length() < 2 * noticeable; });
  if (crowd.full.empty()) return;
  for (const Interval& full : crowd.full) crowd.full_time += full.length();
  crowd.full_members = std::ranges::max_element(full_time_by_size, {}, [](const auto& e) {
                         return e.second;
                       })->first;
}

bool is_full_at(const Crowding& crowd, Duration time) {
  const auto found = std::ranges::lower_bound(crowd.full, time, {}, &Interval::end);
  return found != crowd.full.end() && found->start <= time;
}

Crowding examine_group(const Rows& rows, Duration noticeable) {
  Crowding crowd{.group = rows[0]->group, .traced_from_outside = rows[0]->kind == RowKind::thread};
  find_full_intervals(crowd, rows, noticeable);

  std::map<std::string_view, Duration> time_by_name;
  bool went_straight_on = false;
  for (const Row* row : rows) {
    const Span* previous = nullptr;
    for (const Span& span : row->spans) {
      if (row->kind == RowKind::queue && span.end - span.start >= noticeable) {
        ++crowd.waited;
        crowd.longest_wait = std::max(crowd.longest_wait, span.end - span.start);
      }
      if (!is_blocking(row->kind, span)) continue;
      time_by_name[span.name] += span.end - span.start;
      if (span.outcome == unfinished && is_full_at(crowd, span.end)) crowd.full_at_the_end = true;
      // The pool stops being full when its first thread comes free; the others are a moment behind.
      if (previous != nullptr &&
          span.start - previous->end < std::max<Duration>(noticeable, 20ms)) {
        went_straight_on |= is_full_at(crowd, previous->end) ||
                            is_full_at(crowd, (previous->start + previous->end) / 2);
      }
      previous = &span;
    }
  }
  if (!time_by_name.empty()) {
    crowd.main_activity =
        std::ranges::max_element(time_by_name, {}, [](const auto& e) { return e.second; })->first;
  }
  crowd.saturated = !crowd.full.empty() && (!crowd.traced_from_outside || went_straight_on);
  return crowd;
}

}  // namespace

bool is_blocking(RowKind kind, const Span& span) {
  if (kind == RowKind::worker || kind == RowKind::loop) return true;
  if (kind == RowKind::queue || kind == RowKind::requests) return false;
  return span.end - span.start >= 1ms && span.outcome != awaiting_input;
}

Findings examine(const Trace& trace) {
  Findings findings{.window = window_of(trace)};
  std::vector<Rows> groups;
  std::map<std::string_view, std::size_t> places;
  for (const Row& row : trace.rows) {
    if (row.kind != RowKind::worker && row.kind != RowKind::queue && row.kind != RowKind::thread)
      continue;
    const auto [place, is_new] = places.try_emplace(row.group, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&row);
  }
  for (const Rows& rows : groups) {
    Crowding crowd = examine_group(rows, findings.noticeable());
    if (!crowd.main_activity.empty() || crowd.waited > 0)
      findings.groups.push_back(std::move(crowd));
  }
  findings.sentences = put_into_words(trace, findings);
  return findings;
}

std::string to_json(const Findings& findings) {
  std::vector<std::string> groups;
  groups.reserve(findings.groups.size());
  for (const Crowding& group : findings.groups) {
    groups.push_back(fmt::format(
        R"({{"name": {}, "members": {}, "most_busy": {}, "full_ms": {:.3f}, "activity": {}, )"
        R"("waited": {}, "longest_wait_ms": {:.3f}, "saturated": {}}})",
        json_string(group.group), group.members, group.most_busy, to_ms(group.full_time),
        json_string(group.main_activity), group.waited, to_ms(group.longest_wait),
        group.saturated));
  }
  return fmt::format(R"({{"groups": [{}], "verdict": {}}})", fmt::join(groups, ", "),
                     json_strings(findings.sentences));
}

}  // namespace poollab
