#include "client/view/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "client/net/facts.hpp"
#include "client/view/svg.hpp"

namespace poollab {
namespace {

std::string value_text(const Panel& panel, std::size_t index) {
  const double value = panel.values[index];
  return panel.unit == "ms" ? time_text(from_ms(value)) : to_text(value) + " " + panel.unit;
}

// Of the longest bar. Every bar starts at zero.
double fraction(const Panel& panel, std::size_t index) {
  return panel.values[index] > 0 ? panel.values[index] / std::ranges::max(panel.values) : 0;
}

std::size_t widest_setting(const Chart& chart) {
  std::size_t widest = 0;
  for (const std::string& setting : chart.settings) widest = std::max(widest, width_of(setting));
  return std::min<std::size_t>(widest, 32);
}

}  // namespace

std::string draw_text(const Chart& chart, const Terminal& terminal) {
  constexpr std::array<std::string_view, 8> eighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const std::size_t margin = widest_setting(chart);
  const std::size_t room = std::clamp<std::size_t>(terminal.columns, 60, 80) - margin - 20;
  std::string out;
  for (const Panel& panel : chart.panels) {
    out += (out.empty() ? "" : "\n") + terminal.paint(Ink::bold, panel.title) + "\n";
    for (std::size_t i = 0; i < panel.values.size(); ++i) {
      const auto length =
          static_cast<std::size_t>(std::ceil(fraction(panel, i) * 8 * static_cast<double>(room)));
      const std::string bar = repeat("█", length / 8).append(eighths.at(length % 8));
      out += fmt::format("  {}  {} {}", pad(chart.settings[i], margin),
                         terminal.paint(Ink::blue, bar), value_text(panel, i));
      out.erase(out.find_last_not_of(' ') + 1) += '\n';
    }
  }
  return out;
}

std::string draw_svg(const Chart& chart, std::string_view title) {
  Svg svg;
  const double left = 44 + Svg::width_of_text(std::string(widest_setting(chart), 'n'));
  const double room = Svg::width - left - 140;
  double y = svg.paragraph(14, title, {.size = 17, .bold = true});
  for (const Panel& panel : chart.panels) {
    y = svg.paragraph(y + 12, panel.title, {.size = 14}) + 4;
    for (std::size_t i = 0; i < panel.values.size(); ++i, y += 24) {
      const double length = std::max(fraction(panel, i) * room, 1.0);
      svg.text(left - 10, y + 14.5, clip(chart.settings[i], widest_setting(chart)),
               {.anchor = "end"});
      svg.box({left, y, length, 20}, palette::blue);
      svg.text(left + length + 8, y + 14.5, value_text(panel, i));
    }
  }
  return svg.finish(title, y + 16);
}

}  // namespace poollab
