// Bar charts of a sweep: a panel for each thing measured, a bar for each setting tried.
#pragma once

#include <vector>

#include "client/view/terminal.hpp"

namespace poollab {

struct Panel {
  std::string title;
  std::string unit;
  std::vector<double> values = {};
};

struct Chart {
  std::vector<std::string> settings;
  std::vector<Panel> panels;
};

std::string draw_text(const Chart& chart, const Terminal& terminal);
std::string draw_svg(const Chart& chart, std::string_view title);

}  // namespace poollab
