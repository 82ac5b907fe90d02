// A picture under construction. It paints its own background, so it reads on a light or a dark
// page.
#pragma once

#include <string>
#include <string_view>

namespace poollab {

namespace palette {
inline constexpr std::string_view text = "#1f2328";
inline constexpr std::string_view faint = "#656d76";
inline constexpr std::string_view grid = "#d8dee4";
inline constexpr std::string_view track = "#f3f5f7";
inline constexpr std::string_view white = "#ffffff";
inline constexpr std::string_view blue = "#2170c4";
inline constexpr std::string_view amber = "#f2b134";
inline constexpr std::string_view red = "#cf222e";
inline constexpr std::string_view green = "#1a7f37";
inline constexpr std::string_view purple = "#8250df";
}  // namespace palette

struct Box {
  double x, y, width, height;
};

struct Lettering {
  std::string_view colour = palette::text;
  std::string_view anchor = "start";
  int size = 13;
  bool bold = false;
};

class Svg {
 public:
  static constexpr double width = 880;
  static constexpr double margin = 20;

  // An estimate that errs on the wide side.
  static double width_of_text(std::string_view text, int size = 13);

  void box(Box box, std::string_view fill, double opacity = 1, std::string_view tooltip = "");
  void stripes(Box box);
  void text(double x, double baseline, std::string_view text, Lettering style = {});
  // Returns the y below it.
  double paragraph(double top, std::string_view text, Lettering style = {});

  std::string finish(std::string_view title, double height) const;

 private:
  std::string body_;
};

}  // namespace poollab
