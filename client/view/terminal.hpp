// Columns, colour and wording for text that people read.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "daemon/base/clock.hpp"

namespace poollab {

enum class Ink : std::uint8_t {
  plain,
  bold,
  faint,
  blue,
  amber,
  red,
  green,
  purple,
  on_blue,
  on_amber,
  on_red,
  on_purple,
};

struct Terminal {
  // Colour only on a terminal, and not under NO_COLOR.
  static Terminal at(int fd = STDOUT_FILENO);

  std::string paint(Ink ink, std::string_view text) const;

  bool is_terminal = false;
  bool colour = false;
  std::size_t columns = 80;
  std::size_t lines = 24;
};

// Writes to standard output now. If nobody is reading any more, throws.
void show(std::string_view text);

std::size_t width_of(char32_t character);
std::size_t width_of(std::string_view text);

// Cuts with an ellipsis to at most `width` columns; pad() also fills up to it.
std::string clip(std::string_view text, std::size_t width);
std::string pad(std::string_view text, std::size_t width);
std::string repeat(std::string_view text, std::size_t count);

// Fills paragraphs to `width`, each line ending in a newline. The first line begins with `lead`,
// and the others with as many spaces. A line that begins with a space is kept as it is.
std::string wrap(std::string_view text, std::size_t width, std::string_view lead = "");

// "0.31 ms", "48 ms", "1.00 s".
std::string time_text(Duration time);
// "1 request", "2 requests".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace poollab
