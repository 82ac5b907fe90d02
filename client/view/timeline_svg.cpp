// A timeline as a picture. Waiting is striped as well as amber, so it reads without colour.
#include <fmt/format.h>

#include <algorithm>

#include "client/view/svg.hpp"
#include "client/view/timeline.hpp"

namespace poollab {
namespace {

constexpr double left = 150;
constexpr double plot_width = Svg::width - left - 36;
constexpr double lane_height = 26;
constexpr double bar_height = 22;
constexpr double group_gap = 12;
constexpr int label_size = 12;

double x_of(double position) {
  return left + (position * plot_width);
}

std::string_view colour_of(Tone tone) {
  constexpr std::array colours{palette::blue, palette::amber, palette::purple,
                               palette::red,  palette::red,   palette::green};
  return colours.at(static_cast<std::size_t>(tone));
}

double height_of(const Lane& lane) {
  return lane.counts.empty() ? lane_height : 2 * lane_height;
}

void fill(Svg& svg, Box box, Tone tone, std::string_view tooltip = "") {
  svg.box(box, colour_of(tone), 1, tooltip);
  if (tone == Tone::waiting) svg.stripes(box);
}

void draw_bracket(Svg& svg, const Bar& bar, double group_top, double y) {
  const Box span{x_of(bar.from), group_top - 2, x_of(bar.to) - x_of(bar.from), y - group_top + 4};
  svg.box(span, palette::red, 0.1);
  svg.box({span.x, y + 1, span.width, 2}, palette::red);
  for (const double x : {span.x - 1, span.x + span.width - 1})
    svg.box({x, span.y, 1.5, span.height + 1}, palette::red);
  const bool alone = bar.to - bar.from > 0.15;
  const std::string& label =
      Svg::width_of_text(bar.label) < span.width + (alone ? 60 : 0) ? bar.label : bar.short_label;
  if (Svg::width_of_text(label) > span.width + (alone ? 60 : 20)) return;
  svg.text(span.x + (span.width / 2), y + 18, label, {palette::red, "middle", 13, true});
}

void draw_answer(Svg& svg, const Bar& bar, double y) {
  const double x = x_of(bar.from);
  if (bar.label.empty()) {
    svg.box({x - 1, y + 7, 2, 8}, palette::green);
    return;
  }
  const double width = Svg::width_of_text(bar.label) + 8;
  const Box flag{std::min(x, Svg::width - width - 4), y, width, bar_height};
  svg.box(flag, palette::green);
  svg.text(flag.x + 5, y + 15.5, bar.label, {palette::white, "start", label_size});
}

void draw_bar(Svg& svg, const Bar& bar, double y, double free_until) {
  const Box box{x_of(bar.from), y, std::max(x_of(bar.to) - x_of(bar.from) - 1.5, 1.5), bar_height};
  fill(svg, box, bar.tone, bar.label);
  const double end = box.x + box.width;
  const std::string_view ink = bar.tone == Tone::waiting ? palette::text : palette::white;
  const double mark = bar.cut || bar.open ? 14 : 0;
  if (mark > 0 && box.width > mark)
    svg.text(end - 3, y + 16, bar.cut ? "×" : "→", {ink, "end", 15, true});

  const auto fits = [](const std::string& label, double room) {
    return Svg::width_of_text(label, label_size) + 8 < room;
  };
  const std::string& inside = fits(bar.label, box.width - mark) ? bar.label : bar.short_label;
  if (fits(inside, box.width - mark)) {
    svg.text(box.x + 6, y + 15.5, inside, {ink, "start", label_size});
  } else if (fits(bar.label, free_until - end)) {
    svg.text(end + 5, y + 15.5, bar.label, {palette::text, "start", label_size});
  }
}

void draw_counts(Svg& svg, const Lane& lane, double y) {
  const std::size_t peak = std::ranges::max(lane.counts);
  const double room = height_of(lane) - 4;
  const auto slices = static_cast<double>(lane.counts.size());
  for (std::size_t from = 0, to = 0; peak > 0 && from < lane.counts.size(); from = to) {
    while (to < lane.counts.size() && lane.counts[to] == lane.counts[from]) ++to;
    const double height = room * static_cast<double>(lane.counts[from]) / static_cast<double>(peak);
    const double width = plot_width * static_cast<double>(to - from) / slices;
    if (height > 0)
      fill(svg, {x_of(static_cast<double>(from) / slices), y + room - height, width + 0.3, height},
           lane.counts_tone);
  }
  svg.text(left - 10, y + 33, peak == 0 ? "idle" : fmt::format("up to {} at once", peak),
           {palette::faint, "end", 11});
}

void draw_lane(Svg& svg, const Lane& lane, double y) {
  svg.text(left - 10, y + 15.5, clip(lane.name, 18), {palette::text, "end"});
  if (!lane.counts.empty()) draw_counts(svg, lane, y);
  for (std::size_t i = 0; i < lane.bars.size(); ++i) {
    const Bar& bar = lane.bars[i];
    const double free_until = i + 1 < lane.bars.size() ? x_of(lane.bars[i + 1].from) : Svg::width;
    if (bar.tone == Tone::answered && bar.label.empty()) draw_answer(svg, bar, y);
    if (bar.tone != Tone::answered && bar.tone != Tone::starved) draw_bar(svg, bar, y, free_until);
  }
  for (const Bar& bar : lane.bars) {
    if (bar.tone == Tone::answered && !bar.label.empty()) draw_answer(svg, bar, y);
  }
}

}  // namespace

std::string draw_svg(const Timeline& timeline, std::string_view title) {
  Svg svg;
  double y = svg.paragraph(14, title, {.size = 17, .bold = true}) + 2;
  for (const std::string& sentence : timeline.verdict) y = svg.paragraph(y, sentence, {.size = 14});
  const double axis = y + 30;

  // Back to front: tracks and brackets, then the bars.
  std::vector<double> tops;
  double group_top = y = axis - 4;
  for (const Lane& lane : timeline.lanes) {
    if (lane.begins_group) group_top = y += group_gap;
    tops.push_back(y);
    if (!lane.bars.empty() && lane.bars[0].tone == Tone::starved) {
      for (const Bar& bar : lane.bars) draw_bracket(svg, bar, group_top, y);
    } else {
      svg.box({left, y, plot_width, height_of(lane) - 4}, palette::track);
    }
    y += height_of(lane);
  }
  for (const Tick& tick : timeline.ticks) {
    svg.text(x_of(tick.at), axis - 6, tick.label, {palette::faint, "middle", 12});
    svg.box({x_of(tick.at) - 0.5, axis - 2, 1, 7}, palette::faint);
  }
  for (std::size_t i = 0; i < tops.size(); ++i) draw_lane(svg, timeline.lanes[i], tops[i]);

  double x = left;
  for (const auto& [tone, meaning] : timeline.legend()) {
    fill(svg, tone == Tone::answered ? Box{x + 12, y + 12, 2, 8} : Box{x, y + 10, 16, 12}, tone);
    svg.text(x + 21, y + 20, meaning, {palette::faint, "start", 12});
    x += 36 + Svg::width_of_text(meaning, 12);
  }
  return svg.finish(title, y + 38);
}

}  // namespace poollab
