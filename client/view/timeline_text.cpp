// A timeline in a terminal. Each tone has a texture of its own, so it reads without colour.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "client/view/timeline.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

struct Style {
  std::string_view fill;
  Ink ink;
  Ink label_ink;
};

Style style_of(Tone tone) {
  switch (tone) {
    case Tone::running: return {"█", Ink::blue, Ink::on_blue};
    case Tone::waiting: return {"░", Ink::amber, Ink::amber};
    case Tone::abandoned: return {"▒", Ink::purple, Ink::purple};
    case Tone::blocked: return {"▓", Ink::red, Ink::red};
    case Tone::starved: return {"─", Ink::red, Ink::red};
    case Tone::answered: break;
  }
  return {"·", Ink::green, Ink::green};
}

// One line of character cells.
class Cells {
 public:
  explicit Cells(std::size_t width) : cells_(width) {}

  std::size_t width() const { return cells_.size(); }
  std::size_t column(double position) const {
    return static_cast<std::size_t>(std::lround(position * static_cast<double>(width() - 1)));
  }

  bool is_blank(std::size_t from, std::size_t count) const {
    return from + count <= width() &&
           std::ranges::all_of(std::span(cells_).subspan(from, count), [](const Cell& cell) {
             return cell.text == " " || cell.text == "·";
           });
  }

  void write(std::size_t at, std::string_view text, Ink ink) {
    while (!text.empty()) {
      const char32_t character = take_character(text);
      const std::size_t size = width_of(character);
      if (size == 0 || at + size > width()) continue;
      cells_[at] = {"", ink};
      append_character(cells_[at].text, character);
      if (size == 2) cells_[at + 1] = {"", ink};
      at += size;
    }
  }

  std::string render(const Terminal& terminal) const {
    std::string line;
    for (std::size_t i = 0; i < width();) {
      const Ink ink = cells_[i].ink;
      std::string run;
      for (; i < width() && cells_[i].ink == ink; ++i) run += cells_[i].text;
      line += terminal.paint(ink, run);
    }
    return line;
  }

 private:
  struct Cell {
    std::string text = " ";
    Ink ink = Ink::plain;
  };
  std::vector<Cell> cells_;
};

void draw_shape(Cells& cells, const Bar& bar) {
  const Style style = style_of(bar.tone);
  const std::size_t from = cells.column(bar.from);
  const std::size_t size = std::max<std::size_t>(cells.column(bar.to) - from, 1);
  if (bar.tone == Tone::answered) {
    if (!bar.label.empty() || cells.is_blank(from, 1))
      cells.write(from, bar.label.empty() ? "·" : "▲", style.ink);
    return;
  }
  cells.write(from, repeat(style.fill, size), style.ink);
  const std::size_t last = from + size - 1;
  if (bar.tone == Tone::starved && size > 1) {
    cells.write(from, "└", style.ink);
    cells.write(last, "┘", style.ink);
  } else if (bar.cut || bar.open) {
    cells.write(last, bar.cut ? "×" : "→", bar.cut ? Ink::red : style.ink);
  } else if (bar.tone == Tone::running) {
    cells.write(last, "▌", style.ink);  // a gap before the next job
  }
}

// Inside the bar if there is room, or else beside it.
void draw_label(Cells& cells, const Bar& bar) {
  const Style style = style_of(bar.tone);
  const std::size_t from = cells.column(bar.from);
  const std::size_t size = std::max<std::size_t>(cells.column(bar.to) - from, 1);
  for (const std::string& label : {bar.label, bar.short_label}) {
    const std::size_t needed = width_of(label) + 2;
    if (label.empty() || needed + 2 > size) continue;
    cells.write(from + (bar.tone == Tone::starved ? (size - needed) / 2 : 1), " " + label + " ",
                style.label_ink);
    return;
  }
  const std::size_t needed = width_of(bar.label) + 2;
  if (bar.label.empty()) return;
  if (cells.is_blank(from + size, needed + 1)) {
    cells.write(from + size, " " + bar.label + " ", style.ink);
  } else if (from > needed && cells.is_blank(from - needed - 1, needed + 1)) {
    cells.write(from - needed, " " + bar.label + " ", style.ink);
  }
}

// Returns a caption.
std::string draw_counts(Cells& cells, const Lane& lane) {
  constexpr std::array<std::string_view, 9> heights{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::size_t peak = std::ranges::max(lane.counts);
  if (peak == 0) return "idle";
  const std::size_t columns = cells.width() - 1;
  for (std::size_t x = 0; x < columns; ++x) {
    const std::size_t count = lane.counts[(2 * x + 1) * lane.counts.size() / (2 * columns)];
    cells.write(x, heights.at((count * 8 + peak - 1) / peak), style_of(lane.counts_tone).ink);
  }
  return fmt::format("height is how many: up to {} {} at once", peak,
                     lane.counts_tone == Tone::waiting ? "waiting" : "busy");
}

std::string legend_of(const Timeline& timeline, const Terminal& terminal) {
  std::string legend;
  for (const auto& [tone, meaning] : timeline.legend()) {
    legend += terminal.paint(style_of(tone).ink, style_of(tone).fill) +
              terminal.paint(Ink::faint, fmt::format(" {}  ", meaning));
  }
  const auto any = [&](bool Bar::* mark) {
    return std::ranges::any_of(
        timeline.lanes, [&](const Lane& lane) { return std::ranges::any_of(lane.bars, mark); });
  };
  if (any(&Bar::cut))
    legend += terminal.paint(Ink::red, "×") + terminal.paint(Ink::faint, " stopped  ");
  if (any(&Bar::open)) legend += terminal.paint(Ink::faint, "→ goes on");
  return legend;
}

}  // namespace

std::string draw_text(const Timeline& timeline, const Terminal& terminal) {
  const std::size_t columns = std::clamp<std::size_t>(terminal.columns, 40, 120) - 1;
  std::size_t margin = 8;
  for (const Lane& lane : timeline.lanes)
    margin = std::clamp(width_of(lane.name), margin, columns / 4);
  const std::size_t width = columns - margin - 1;

  std::string out;
  const auto add_line = [&](std::string_view name, const std::string& rest) {
    const std::string line = pad(name, margin + 1) + rest;
    out.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
  };
  Cells labels(width);
  Cells axis(width);
  axis.write(0, repeat("─", width), Ink::faint);
  for (const Tick& tick : timeline.ticks) {
    labels.write(std::min(labels.column(tick.at), width - std::min(width, tick.label.size())),
                 tick.label, Ink::faint);
    axis.write(axis.column(tick.at), "┬", Ink::faint);
  }
  add_line("", labels.render(terminal));
  add_line("", axis.render(terminal));

  for (const Lane& lane : timeline.lanes) {
    Cells cells(width);
    for (const Bar& bar : lane.bars) draw_shape(cells, bar);
    for (const Bar& bar : lane.bars) draw_label(cells, bar);
    const std::string caption = lane.counts.empty() ? "" : draw_counts(cells, lane);
    add_line(clip(lane.name, margin), cells.render(terminal));
    if (!caption.empty()) add_line("", terminal.paint(style_of(lane.counts_tone).ink, caption));
  }
  add_line("", legend_of(timeline, terminal));
  out += '\n';
  for (const std::string& sentence : timeline.verdict) {
    const std::string lines = wrap(sentence, columns);
    out +=
        terminal.paint(&sentence == timeline.verdict.data() ? Ink::bold : Ink::plain, trim(lines)) +
        '\n';
  }
  return out;
}

}  // namespace poollab
