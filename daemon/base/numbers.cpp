#include "daemon/base/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

// Look-alikes pasted from books are invisible in a message unless they are named.
std::string name_foreign_character(std::string_view text) {
  while (!text.empty()) {
    const char32_t c = take_character(text);
    if (c < 0x80) continue;
    const auto code = static_cast<unsigned>(c);
    if ((c >= 0x2010 && c <= 0x2015) || c == 0x2212 || c == 0xFF0D) {
      return fmt::format(": it has a typographic dash (U+{:04X}); type a plain '-'", code);
    }
    if (c == 0xFF0C || c == 0x3001) {
      return fmt::format(": it has a full-width comma (U+{:04X}); type a plain ','", code);
    }
    return fmt::format(": it has the character U+{:04X}", code);
  }
  return "";
}

}  // namespace

std::int64_t parse_integer(std::string_view text, Range range, std::string_view what) {
  text = trim(text);
  const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
  const char* const last = text.data() + text.size();
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data() + (has_plus ? 1 : 0), last, value);
  if (error == std::errc::invalid_argument || end != last) {
    throw BadInput(fmt::format("{}: {} is not a whole number{}", what, quote(text),
                               name_foreign_character(text)));
  }
  if (error != std::errc{} || value < range.least || value > range.most) {
    throw BadInput(fmt::format("{}: {} is out of range; it must be from {} to {}", what,
                               quote(text), range.least, range.most));
  }
  return value;
}

std::vector<std::int64_t> parse_integers(std::string_view text, Range range,
                                         std::string_view what) {
  text = trim(text);
  if (text.starts_with('[') != text.ends_with(']')) {
    throw BadInput(fmt::format("{}: {} has an unmatched bracket", what, quote(text)));
  }
  if (text.starts_with('[')) text = trim(text.substr(1, text.size() - 2));

  std::vector<std::int64_t> values;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find_first_of(", \t\r\n"), text.size());
    if (length == 0) throw BadInput(fmt::format("{}: a comma has no number before it", what));
    values.push_back(parse_integer(text.substr(0, length), range, what));
    text = trim(text.substr(length));
    if (text.starts_with(',')) text = trim(text.substr(1));
  }
  return values;
}

}  // namespace poollab
