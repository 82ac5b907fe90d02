#include "daemon/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/nowide/utf/utf.hpp>
#include <iterator>

namespace poollab {
namespace {

using Utf8 = boost::nowide::utf::utf_traits<char>;
using boost::nowide::utf::is_valid_codepoint;

// Whether more bytes could make these into one character.
bool is_unfinished_character(std::string_view bytes) {
  const std::string padded = std::string(bytes) + "\x80\x80";
  auto position = padded.begin();
  return is_valid_codepoint(Utf8::decode(position, padded.end())) &&
         position - padded.begin() > std::ssize(bytes);
}

bool is_control(char32_t c) {
  const bool reorders_text = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || reorders_text || c == 0xFFFE || c == 0xFFFF;
}

}  // namespace

char32_t take_character(std::string_view& text) {
  const char* position = text.data();
  const char32_t character = Utf8::decode(position, text.data() + text.size());
  if (is_valid_codepoint(character)) {
    text.remove_prefix(static_cast<std::size_t>(position - text.data()));
    return character;
  }
  // The decoder swallows the byte that told it of the fault: the dot of "caf\xE9.txt". Node and
  // browsers give up only the unfinished character.
  std::size_t bad = 1;
  while (bad < text.size() && is_unfinished_character(text.substr(0, bad + 1))) ++bad;
  text.remove_prefix(bad);
  return U'\uFFFD';
}

void append_character(std::string& out, char32_t character) {
  Utf8::encode(character, std::back_inserter(out));
}

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) append_character(text, take_character(bytes));
  return text;
}

bool is_plain_json(std::string_view bytes) {
  // No early exit, so that the compiler can test many bytes at once.
  unsigned char special = 0;
  unsigned char high = 0;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    special |= static_cast<unsigned char>(static_cast<int>(byte < ' ') |
                                          static_cast<int>(c == '"') | static_cast<int>(c == '\\'));
    high |= byte;
  }
  if (special != 0) return false;
  if (high < 0x80) return true;
  for (const char *at = bytes.data(), *const end = at + bytes.size(); at != end;) {
    if (!is_valid_codepoint(Utf8::decode(at, end))) return false;
  }
  return true;
}

void append_json_string(std::string& out, std::string_view bytes) {
  if (is_plain_json(bytes)) {
    out.append(1, '"').append(bytes) += '"';
  } else {
    out += boost::json::serialize(boost::json::string_view(valid_utf8(bytes)));
  }
}

std::string json_string(std::string_view bytes) {
  std::string json;
  append_json_string(json, bytes);
  return json;
}

std::string json_strings(std::span<const std::string> texts) {
  std::string items;
  for (const std::string& text : texts)
    append_json_string(items += items.empty() ? "" : ", ", text);
  return "[" + items + "]";
}

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const char32_t character = take_character(bytes);
    if (character == '\n') {
      text += "\\n";
    } else if (is_control(character)) {
      text += fmt::format("\\u{:04x}", static_cast<unsigned>(character));
    } else {
      append_character(text, character);
    }
  }
  return text;
}

std::string quote(std::string_view bytes) {
  constexpr std::size_t longest = 200;
  return fmt::format("'{}{}'", printable(bytes.substr(0, longest)),
                     bytes.size() > longest ? "..." : "");
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blank), text.size()));
  return text.substr(0, text.find_last_not_of(blank) + 1);
}

}  // namespace poollab
