// A trace laid out as lanes of bars, ready to be drawn as text or as SVG. However large the trace,
// the layout stays small. Positions run from 0 to 1; all text is printable.
#pragma once

#include "client/view/findings.hpp"
#include "client/view/terminal.hpp"

namespace poollab {

enum class Tone : std::uint8_t { running, waiting, abandoned, blocked, starved, answered };

struct Bar {
  double from = 0;
  double to = 0;
  Tone tone = Tone::running;
  std::string label = {};
  std::string short_label = {};
  bool cut = false;   // stopped before it was done
  bool open = false;  // still going when the trace was taken
};

struct Lane {
  std::string name;
  std::vector<Bar> bars = {};
  // Instead of bars, when there are too many: how many at once, in equal slices of time.
  std::vector<std::size_t> counts = {};
  Tone counts_tone = Tone::running;
  bool begins_group = false;
};

struct Tick {
  double at;
  std::string label;
};

struct Timeline {
  std::vector<Tick> ticks;
  std::vector<Lane> lanes;
  std::vector<std::string> verdict;

  // The tones that appear, each with what it means.
  std::vector<std::pair<Tone, std::string_view>> legend() const;
};

// `at_least` lengthens the axis, so that a before and an after can share a scale.
Timeline lay_out(const Trace& trace, Duration at_least = {});
std::string draw_text(const Timeline& timeline, const Terminal& terminal);
std::string draw_svg(const Timeline& timeline, std::string_view title);

}  // namespace poollab
