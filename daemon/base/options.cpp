#include "daemon/base/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cstdlib>
#include <sstream>

#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

namespace po = boost::program_options;

std::string long_name(const Option& option) {
  return option.name.substr(0, option.name.find(','));
}

const Option& find(const std::vector<Option>& table, const std::string& name) {
  return *std::ranges::find(table, name, long_name);
}

po::options_description describe(const std::vector<Option>& table) {
  po::options_description description("Options", 80, 48);
  for (const Option& option : table) {
    if (option.placeholder.empty()) {
      description.add_options()(option.name.c_str(), option.help.c_str());
    } else {
      description.add_options()(option.name.c_str(),
                                po::value<std::string>()->value_name(option.placeholder),
                                option.help.c_str());
    }
  }
  return description;
}

// Takes the operands at the front of `words` before the library can mistake them for options.
std::vector<po::option> take_operands(Arguments& words, Options::Operands rule) {
  const std::string& word = words.front();
  const bool has_dash = word.size() > 1 && word[0] == '-';
  if (has_dash && (word[1] < '0' || word[1] > '9')) return {};
  // The library also offers each option's value here, alone. Taking it would break "--id target".
  if (!has_dash && words.size() == 1) return {};
  const auto end = rule == Options::Operands::anywhere ? words.begin() + 1 : words.end();
  std::vector<po::option> operands;
  for (auto operand = words.begin(); operand != end; ++operand) {
    operands.emplace_back("", Arguments{*operand}).original_tokens = {*operand};
  }
  words.erase(words.begin(), end);
  return operands;
}

}  // namespace

std::size_t OptionValue::count(Range range) const {
  return static_cast<std::size_t>(parse_integer(text, range, origin));
}

Duration OptionValue::milliseconds(std::int64_t least) const {
  constexpr std::chrono::milliseconds longest = 24h * 30;
  return std::chrono::milliseconds(parse_integer(text, {least, longest.count()}, origin));
}

std::size_t OptionValue::index_in(std::span<const std::string_view> choices) const {
  const auto found = std::ranges::find(choices, trim(text));
  if (found == choices.end()) {
    throw BadInput(
        fmt::format("{}: {} is not one of {}", origin, quote(text), fmt::join(choices, ", ")));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

std::optional<std::string> environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

void Options::add_switch(std::string name, std::string help, bool& target) {
  add({std::move(name), "", std::move(help), [&target](const OptionValue&) { target = true; }});
}

void Options::add_text(std::string name, std::string placeholder, std::string help,
                       std::string& target) {
  add({std::move(name), std::move(placeholder), std::move(help),
       [&target](const OptionValue& value) { target = value.text; }});
}

Arguments Options::read_command_line(const Arguments& arguments, Operands rule) {
  namespace style = po::command_line_style;
  const po::options_description description = describe(table_);
  std::vector<po::option> parsed;
  try {
    parsed =
        po::command_line_parser(arguments)
            .options(description)
            .style(style::unix_style & ~style::allow_guessing)
            .extra_style_parser([rule](Arguments& words) { return take_operands(words, rule); })
            .run()
            .options;
  } catch (const po::error& error) {
    throw BadInput(printable(error.what()) + "; --help lists the options");
  }
  Arguments operands;
  for (const po::option& item : parsed) {
    const std::string text = item.value.empty() ? "" : item.value.front();
    if (item.string_key.empty()) {
      operands.push_back(text);
    } else {
      find(table_, item.string_key).set({text, "--" + item.string_key});
      given_.insert(item.string_key);
    }
  }
  return operands;
}

void Options::read_variable(const std::string& variable, const std::string& option) {
  const auto value = environment(variable);
  if (value && given_.insert(option).second) find(table_, option).set({*value, variable});
}

void Options::read_environment(std::string_view prefix) {
  for (const Option& option : table_) {
    if (option.placeholder.empty()) continue;
    std::string variable(prefix);
    for (const char c : long_name(option)) {
      variable += c == '-' ? '_' : static_cast<char>(std::toupper(c));
    }
    read_variable(variable, long_name(option));
  }
}

void Options::read_config(const fs::path& path) {
  const po::options_description description = describe(table_);
  std::istringstream file(read_file(path));
  int number = 0;
  // A line at a time, because the library's errors do not say which line.
  for (std::string line; std::getline(file, line);) {
    const std::string place = fmt::format("{}:{}", printable(path.native()), ++number);
    std::istringstream input(line);
    try {
      for (const po::option& item : po::parse_config_file(input, description).options) {
        std::string text = item.value.front();
        if (text.size() > 1 && text.starts_with('"') && text.ends_with('"')) {
          text = text.substr(1, text.size() - 2);
        }
        if (given_.contains(item.string_key)) continue;
        find(table_, item.string_key).set({text, fmt::format("{}: {}", place, item.string_key)});
      }
    } catch (const po::error& error) {
      throw BadInput(fmt::format("{}: {}; a line looks like 'threadpool-size = 8'", place,
                                 printable(error.what())));
    }
  }
}

std::string Options::help() const {
  std::ostringstream text;
  text << describe(table_);
  return text.str();
}

}  // namespace poollab
