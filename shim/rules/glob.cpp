#include "shim/rules/glob.hpp"

#include "shim/rules/short_text.hpp"

namespace poollab::shim {
namespace {

constexpr auto npos = std::string_view::npos;

// One UTF-8 character. Comparing these as bytes orders them as their code points.
std::string_view take_character(std::string_view& text) {
  std::size_t size = 1;
  while (size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0) == 0x80) ++size;
  const std::string_view character = first(text, size);
  text = after(text, size);
  return character;
}

bool is_in_class(std::string_view members, std::string_view character) {
  const bool negated = members.starts_with('!') || members.starts_with('^');
  if (negated) members.remove_prefix(1);
  while (!members.empty()) {
    const std::string_view low = take_character(members);
    std::string_view high = low;
    if (members.size() > 1 && members.front() == '-') {
      members.remove_prefix(1);
      high = take_character(members);
    }
    if (low <= character && character <= high) return !negated;
  }
  return negated;
}

// Takes one item, other than a star, off the pattern, and one character off the text.
bool take_match(std::string_view& pattern, std::string_view& text) {
  const std::string_view character = take_character(text);
  const std::string_view item = take_character(pattern);
  if (item == "?") return true;
  if (item == "\\" && !pattern.empty()) return take_character(pattern) == character;
  const std::size_t close = item == "[" ? pattern.find(']', 1) : npos;
  if (close == npos) return item == character;
  const std::string_view members = first(pattern, close);
  pattern = after(pattern, close + 1);
  return is_in_class(members, character);
}

}  // namespace

// On a mismatch only the latest star need swallow more, so nothing recurses.
bool glob_matches(std::string_view pattern, std::string_view text) {
  bool starred = false;
  std::string_view pattern_after_star;
  std::string_view text_after_star;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      starred = true;
      pattern_after_star = pattern;
      text_after_star = text;
    } else if (pattern.empty() || !take_match(pattern, text)) {
      if (!starred) return false;
      take_character(text_after_star);
      pattern = pattern_after_star;
      text = text_after_star;
    }
  }
  return pattern.find_first_not_of('*') == npos;
}

bool glob_matches_path(std::string_view pattern, std::string_view path) {
  while (pattern.size() > 1 && pattern.ends_with('/')) pattern.remove_suffix(1);
  if (pattern.starts_with("./")) pattern.remove_prefix(2);
  if (pattern.starts_with('/') || pattern.starts_with('*')) return glob_matches(pattern, path);
  while (!glob_matches(pattern, path)) {
    const std::size_t slash = path.find('/');
    if (slash == npos) return false;
    path.remove_prefix(slash + 1);
  }
  return true;
}

}  // namespace poollab::shim
