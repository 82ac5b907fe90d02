// A program's options as a table, read by Boost.Program_options from the command line, the
// environment and a file. The first source to give an option wins.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/base/clock.hpp"
#include "daemon/base/files.hpp"
#include "daemon/base/numbers.hpp"

namespace poollab {

using Arguments = std::vector<std::string>;

// A value as it was typed, and where, so that an error can say both.
struct OptionValue {
  std::string text;
  std::string origin;

  std::size_t count(Range range) const;
  Duration milliseconds(std::int64_t least) const;
  std::size_t index_in(std::span<const std::string_view> choices) const;
};

struct Option {
  std::string name;         // "long", or "long,s" with a short form
  std::string placeholder;  // empty for a switch
  std::string help;
  std::function<void(const OptionValue&)> set;
};

// The value of an environment variable, unless it is unset or empty.
std::optional<std::string> environment(const std::string& name);

class Options {
 public:
  explicit Options(std::vector<Option> table = {}) : table_(std::move(table)) {}
  void add(Option option) { table_.push_back(std::move(option)); }
  void add_switch(std::string name, std::string help, bool& target);
  void add_text(std::string name, std::string placeholder, std::string help, std::string& target);

  enum class Operands { anywhere, end_the_options };

  // Returns the arguments that are not options. "-5" is one of them.
  Arguments read_command_line(const Arguments& arguments, Operands rule = Operands::anywhere);
  void read_variable(const std::string& variable, const std::string& option);
  void read_environment(std::string_view prefix);
  void read_config(const fs::path& path);

  std::string help() const;

 private:
  std::vector<Option> table_;
  std::set<std::string> given_;
};

}  // namespace poollab
