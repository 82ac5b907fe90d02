#include "client/view/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include <array>
#include <clocale>
#include <cwchar>
#include <sstream>

#include "daemon/base/fd.hpp"
#include "daemon/base/options.hpp"
#include "daemon/base/text.hpp"

namespace poollab {

Terminal Terminal::at(int fd) {
  Terminal terminal;
  terminal.is_terminal = ::isatty(fd) == 1;
  terminal.colour =
      terminal.is_terminal && !environment("NO_COLOR") && environment("TERM") != "dumb";
  if (winsize size{}; ::ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    terminal.columns = size.ws_col;
    terminal.lines = size.ws_row;
  }
  return terminal;
}

std::string Terminal::paint(Ink ink, std::string_view text) const {
  // Fixed entries of the 256-colour palette, which read on light and dark backgrounds.
  constexpr std::array<std::string_view, 12> codes{"",
                                                   "1",
                                                   "38;5;244",
                                                   "38;5;32",
                                                   "38;5;172",
                                                   "38;5;160",
                                                   "38;5;34",
                                                   "38;5;97",
                                                   "38;5;231;48;5;32",
                                                   "38;5;16;48;5;172",
                                                   "38;5;231;48;5;160",
                                                   "38;5;231;48;5;97"};
  if (!colour || ink == Ink::plain || text.empty()) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<std::size_t>(ink)), text);
}

void show(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) throw_errno("cannot write to standard output");
}

std::size_t width_of(char32_t character) {
  if (character < 0x300) return 1;
  static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = ::uselocale(utf8);
  const int width = ::wcwidth(static_cast<wchar_t>(character));
  ::uselocale(before);
  return width < 0 ? 1 : static_cast<std::size_t>(width);
}

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += width_of(take_character(text));
  return width;
}

std::string clip(std::string_view text, std::size_t width) {
  if (width_of(text) <= width) return std::string(text);
  if (width == 0) return "";
  std::string kept;
  for (std::size_t used = 1;;) {
    const char32_t character = take_character(text);
    used += width_of(character);
    if (used > width) return kept + "…";
    append_character(kept, character);
  }
}

std::string pad(std::string_view text, std::size_t width) {
  const std::string kept = clip(text, width);
  return kept + std::string(width - width_of(kept), ' ');
}

std::string repeat(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string wrap(std::string_view text, std::size_t width, std::string_view lead) {
  const std::string indent(width_of(lead), ' ');
  std::string out;
  std::string line;
  const auto end_line = [&] {
    out.append(out.empty()    ? lead
               : line.empty() ? ""
                              : indent)
        .append(std::exchange(line, "")) += '\n';
  };
  std::istringstream source{std::string(trim(text))};
  for (std::string given; std::getline(source, given);) {
    if (given.empty() || given.starts_with(' ')) {
      if (!line.empty()) end_line();
      line = given;
      end_line();
      continue;
    }
    std::istringstream words(given);
    for (std::string word; words >> word;) {
      if (!line.empty() && indent.size() + width_of(line) + 1 + width_of(word) > width) end_line();
      line += line.empty() ? word : " " + word;
    }
  }
  if (!line.empty()) end_line();
  return out;
}

std::string time_text(Duration time) {
  const double ms = to_ms(time);
  if (ms >= 999.5) return fmt::format("{:.{}f} s", ms / 1000, ms < 9995 ? 2 : 1);
  if (ms >= 9.95) return fmt::format("{:.0f} ms", ms);
  return fmt::format("{:.{}f} ms", ms, ms < 0.995 ? 2 : 1);
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace poollab
