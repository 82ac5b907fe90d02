#include "client/view/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "daemon/base/text.hpp"

namespace poollab {
namespace {

constexpr std::size_t most_member_lanes = 10;
constexpr std::size_t most_waiting_lanes = 6;
constexpr std::size_t most_groups = 6;
constexpr std::size_t slices = 240;

using Spans = std::vector<const Span*>;

template <class Keep>
Spans spans_of(const Row& row, Keep keep) {
  Spans spans;
  for (const Span& span : row.spans) {
    if (keep(span)) spans.push_back(&span);
  }
  std::ranges::sort(spans, {}, [](const Span* span) { return std::pair(span->start, span->end); });
  return spans;
}

class Layout {
 public:
  Layout(const Trace& trace, Duration at_least)
      : trace_(trace),
        findings_(examine(trace)),
        axis_ms_(to_ms(std::max(findings_.window.length(), at_least))) {}

  Timeline finish() && {
    add_ticks();
    add_group(rows_where([](const Row& row) {
                return row.kind == RowKind::main && !blocking(row).empty();
              }),
              nullptr);
    for (const Crowding& crowd :
         std::span(findings_.groups).first(std::min(findings_.groups.size(), most_groups))) {
      add_group(rows_where([&](const Row& row) {
                  const bool in_window =
                      row.from < findings_.window.end &&
                      row.until.value_or(Duration::max()) > findings_.window.start;
                  return in_window && row.group == crowd.group &&
                         (row.kind == RowKind::worker || row.kind == RowKind::thread);
                }),
                &crowd);
    }
    add_loop();
    timeline_.verdict = findings_.sentences;
    return std::move(timeline_);
  }

 private:
  using Rows = std::vector<const Row*>;

  static Spans blocking(const Row& row) {
    return spans_of(row, [&](const Span& span) { return is_blocking(row.kind, span); });
  }

  template <class Keep>
  Rows rows_where(Keep keep) const {
    Rows rows;
    for (const Row& row : trace_.rows) {
      if (keep(row)) rows.push_back(&row);
    }
    return rows;
  }

  double place(Duration time) const {
    return std::clamp(to_ms(time - findings_.window.start) / axis_ms_, 0.0, 1.0);
  }

  bool is_in_window(const Span& span) const {
    return span.end >= findings_.window.start && span.start <= findings_.window.end;
  }

  void add_ticks() {
    const double length = axis_ms_;
    double step = std::pow(10, std::floor(std::log10(length / 5.5)));
    for (const double factor : {2.0, 2.5, 2.0}) step *= length / step > 5.5 ? factor : 1;
    for (int i = 0; i * step <= length; ++i) {
      const double ms = i * step;
      timeline_.ticks.push_back({ms / length, i == 0           ? "0"
                                              : length >= 1000 ? fmt::format("{:g} s", ms / 1000)
                                                               : fmt::format("{:g} ms", ms)});
    }
  }

  void add_bar(Lane& lane, const Span& span, Tone tone) const {
    const bool ended_well =
        span.outcome.empty() || span.outcome == injected || span.outcome == "parked";
    Bar bar{place(span.start), place(span.end), tone};
    bar.open = span.outcome == unfinished;
    bar.cut = !ended_well && !bar.open;
    // Bars too thin to tell apart become one.
    constexpr double thin = 1.0 / slices;
    if (!lane.bars.empty() && bar.to - bar.from < thin && lane.bars.back().tone == tone &&
        bar.from - lane.bars.back().to < thin &&
        (lane.bars.back().short_label.empty() ||
         lane.bars.back().to - lane.bars.back().from < thin)) {
      lane.bars.back() = {lane.bars.back().from, bar.to, tone};
      return;
    }
    bar.short_label = printable(span.name);
    const std::string_view last_part =
        std::string_view(span.detail).substr(span.detail.rfind('/') + 1);
    bar.label =
        printable(last_part.empty() ? span.name : fmt::format("{} {}", span.name, last_part));
    const Duration answered = std::max(span.start, span.answered.value_or(span.end));
    if (span.end - answered >= findings_.noticeable()) {
      bar.to = place(answered);
      lane.bars.push_back(bar);
      bar = {bar.to, place(span.end), Tone::abandoned, bar.label + ": answered, but still taken",
             "still taken"};
    }
    lane.bars.push_back(bar);
  }

  Lane count_lane(std::string name, const Spans& spans, Tone tone) const {
    std::vector<std::int64_t> steps(slices + 1);
    const auto slice = [this](Duration time) {
      return static_cast<std::size_t>(std::lround(place(time) * slices));
    };
    for (const Span* span : spans) {
      ++steps[slice(span->start)];
      --steps[slice(span->end)];
    }
    Lane lane{.name = std::move(name), .counts_tone = tone};
    std::int64_t count = 0;
    for (std::size_t i = 0; i < slices; ++i)
      lane.counts.push_back(static_cast<std::size_t>(count += steps[i]));
    return lane;
  }

  void add_group(const Rows& everybody, const Crowding* crowd) {
    // If they will not all fit, the idle ones go last.
    Rows members;
    Rows idle;
    for (const Row* row : everybody) {
      (everybody.size() > most_member_lanes && blocking(*row).empty() ? idle : members)
          .push_back(row);
    }
    members.insert(members.end(), idle.begin(), idle.end());
    const std::size_t first = timeline_.lanes.size();
    const std::size_t shown =
        members.size() <= most_member_lanes ? members.size() : most_member_lanes - 2;
    Spans others;
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Spans spans = blocking(*members[i]);
      if (i >= shown) {
        others.insert(others.end(), spans.begin(), spans.end());
        continue;
      }
      Lane& lane = timeline_.lanes.emplace_back(Lane{printable(members[i]->name)});
      for (const Span* span : spans)
        add_bar(lane, *span, members[i]->kind == RowKind::main ? Tone::blocked : Tone::running);
    }
    if (shown < members.size()) {
      timeline_.lanes.push_back(
          count_lane(fmt::format("{} more", members.size() - shown), others, Tone::running));
    }
    if (crowd != nullptr) add_queue(*crowd);
    if (timeline_.lanes.size() > first) timeline_.lanes[first].begins_group = true;
  }

  void add_queue(const Crowding& crowd) {
    for (const Row* queue : rows_where(
             [&](const Row& r) { return r.kind == RowKind::queue && r.group == crowd.group; })) {
      add_waiting("waiting", spans_of(*queue, [this](const Span& s) {
                    return s.end - s.start >= findings_.noticeable();
                  }));
    }
    if (!crowd.saturated && !crowd.full_at_the_end) return;
    Lane lane;
    for (const Interval& full : crowd.full) {
      lane.bars.push_back({place(full.start), place(full.end), Tone::starved,
                           "no worker free for " + time_text(full.length()),
                           time_text(full.length())});
    }
    timeline_.lanes.push_back(std::move(lane));
  }

  void add_waiting(const std::string& name, const Spans& spans) {
    std::vector<Lane> lanes;
    for (const Span* span : spans) {
      auto lane = std::ranges::find_if(
          lanes, [&](const Lane& l) { return l.bars.back().to <= place(span->start); });
      if (lane == lanes.end()) lane = lanes.insert(lane, Lane{lanes.empty() ? name : ""});
      if (lanes.size() > most_waiting_lanes) {
        timeline_.lanes.push_back(count_lane(name, spans, Tone::waiting));
        return;
      }
      add_bar(*lane, *span, Tone::waiting);
    }
    timeline_.lanes.insert(timeline_.lanes.end(), lanes.begin(), lanes.end());
  }

  void add_loop() {
    const Rows rows = rows_where(
        [](const Row& r) { return r.kind == RowKind::loop || r.kind == RowKind::requests; });
    if (rows.empty()) return;
    Lane lane{.name = "loop", .begins_group = true};
    std::vector<bool> dotted(slices + 1);
    Spans kept_waiting;
    for (const Row* row : rows) {
      for (const Span* span : spans_of(*row, [this](const Span& s) { return is_in_window(s); })) {
        const bool is_long = span->end - span->start >= 2 * findings_.noticeable();
        const double at = place(span->end);
        if (row->kind == RowKind::loop) {
          if (is_long) add_bar(lane, *span, Tone::blocked);
        } else if (is_long) {
          kept_waiting.push_back(span);
        } else if (auto seen = dotted[static_cast<std::size_t>(at * slices)];
                   !seen || span->name != "ping") {
          seen = true;
          const std::string label = span->name == "ping" ? "" : printable(span->name);
          if (lane.bars.size() < 4 * slices)
            lane.bars.push_back({at, at, Tone::answered, label, label});
        }
      }
    }
    timeline_.lanes.push_back(std::move(lane));
    add_waiting("pings waiting", kept_waiting);
  }

  const Trace& trace_;
  Findings findings_;
  double axis_ms_;
  Timeline timeline_;
};

}  // namespace

std::vector<std::pair<Tone, std::string_view>> Timeline::legend() const {
  std::vector<std::pair<Tone, std::string_view>> entries{{Tone::running, "busy"},
                                                         {Tone::waiting, "waiting"},
                                                         {Tone::abandoned, "still taken"},
                                                         {Tone::blocked, "blocked"},
                                                         {Tone::answered, "ping answered"}};
  std::erase_if(entries, [this](const auto& entry) {
    return std::ranges::none_of(lanes, [&](const Lane& lane) {
      return std::ranges::find(lane.bars, entry.first, &Bar::tone) != lane.bars.end();
    });
  });
  return entries;
}

Timeline lay_out(const Trace& trace, Duration at_least) {
  return Layout(trace, at_least).finish();
}

}  // namespace poollab
