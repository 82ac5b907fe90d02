#include "client/lab/words.hpp"

#include <algorithm>
#include <utility>

#include "client/view/terminal.hpp"
#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

// Words as they were typed, quotes and all.
std::vector<std::string_view> raw_words(std::string_view command) {
  std::vector<std::string_view> words;
  for (std::string_view rest = trim(command); !rest.empty();) {
    std::size_t end = 0;
    for (; end < rest.size() && std::isspace(static_cast<unsigned char>(rest[end])) == 0; ++end) {
      if (rest[end] == '\'' || rest[end] == '"')
        end = rest.find(rest[end], end + 1);
      else if (rest.substr(end).starts_with("$("))
        end = rest.find(')', end);
      if (end == std::string_view::npos)
        throw BadInput(quote(command) + " has an unclosed quote or bracket");
    }
    words.push_back(rest.substr(0, end));
    rest = trim(rest.substr(end));
  }
  return words;
}

std::string unquote(std::string_view word) {
  std::string text;
  char open = 0;
  for (const char c : word) {
    if (open == 0 && (c == '\'' || c == '"')) {
      open = c;
    } else if (c == open) {
      open = 0;
    } else {
      text += c;
    }
  }
  return text;
}

void append_sequence(Arguments& words, std::string_view operands) {
  const std::vector<std::int64_t> given = parse_integers(operands, {1, 100'000}, "seq");
  if (given.empty() || given.size() > 3) throw BadInput("seq takes one to three numbers");
  const std::int64_t step = given.size() == 3 ? given[1] : 1;
  for (std::int64_t n = given.size() > 1 ? given[0] : 1; n <= given.back(); n += step)
    words.push_back(std::to_string(n));
}

}  // namespace

Arguments split_words(std::string_view command) {
  constexpr std::string_view seq = "$(seq ";
  Arguments words;
  for (const std::string_view word : raw_words(command)) {
    if (word.starts_with(seq) && word.ends_with(')')) {
      append_sequence(words, word.substr(seq.size(), word.size() - seq.size() - 1));
    } else {
      words.push_back(unquote(word));
    }
  }
  return words;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("/._-+").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? R"('"'"')" : std::string_view(&c, 1);
  return word + "'";
}

std::string command_lines(std::string_view command, std::size_t width) {
  std::string out;
  std::string line = "  $";
  for (const std::string_view word : raw_words(command)) {
    if (line.size() > 6 && width_of(line) + width_of(word) + 3 > width) {
      out += std::exchange(line, "     ") + " \\\n";
    }
    line += " " + printable(word);
  }
  return out + line + "\n";
}

}  // namespace poollab
