#include "client/view/svg.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "client/view/terminal.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string_view(&c, 1);
  }
  return escaped;
}

}  // namespace

double Svg::width_of_text(std::string_view text, int size) {
  return 0.6 * size * static_cast<double>(width_of(text));
}

void Svg::box(Box box, std::string_view fill, double opacity, std::string_view tooltip) {
  body_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}")",
                       box.x, box.y, box.width, box.height, fill);
  if (opacity < 1) body_ += fmt::format(R"( opacity="{}")", opacity);
  body_ += tooltip.empty() ? "/>\n" : fmt::format("><title>{}</title></rect>\n", escape(tooltip));
}

void Svg::stripes(Box area) {
  box(area, "url(#stripes)", 0.4);
}

void Svg::text(double x, double baseline, std::string_view text, Lettering style) {
  if (text.empty()) return;
  body_ += fmt::format(
      R"(<text x="{:.1f}" y="{:.1f}" fill="{}" text-anchor="{}" font-size="{}"{}>{}</text>)"
      "\n",
      x, baseline, style.colour, style.anchor, style.size,
      style.bold ? R"( font-weight="bold")" : "", escape(text));
}

double Svg::paragraph(double top, std::string_view words, Lettering style) {
  const double letter = width_of_text("n", style.size) * (style.bold ? 1.02 : 0.92);
  std::istringstream lines(wrap(words, static_cast<std::size_t>((width - (2 * margin)) / letter)));
  for (std::string line; std::getline(lines, line);) {
    top += style.size * 1.5;
    text(margin, top - (style.size * 0.4), line, style);
  }
  return top;
}

std::string Svg::finish(std::string_view title, double height) const {
  height = std::ceil(height);
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" role="img" font-family="system-ui, 'DejaVu Sans', sans-serif">
<title>{2}</title>
<defs><pattern id="stripes" width="8" height="8" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="3" height="8" fill="#fff"/></pattern></defs>
<rect x="0.5" y="0.5" width="{3}" height="{4:.0f}" rx="8" fill="#fff" stroke="{5}"/>
{6}</svg>
)svg",
      width, height, escape(title), width - 1, height - 1, palette::grid, body_);
}

}  // namespace poollab
