#include "client/net/facts.hpp"

#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <cmath>

namespace poollab {
namespace {

namespace json = boost::json;

json::value parse(std::string_view text) {
  boost::system::error_code error;
  json::value value = json::parse(text, error);
  if (error) throw std::runtime_error("the answer is not JSON; is that a poollab daemon?");
  return value;
}

}  // namespace

class Flattener {
 public:
  static void add(Facts& facts, const std::string& name, const json::value& value) {
    const auto add_member = [&](const std::string& key, const json::value& member) {
      facts.members_[name].push_back(key);
      add(facts, name.empty() ? key : name + "." + key, member);
    };
    if (const json::object* object = value.if_object()) {
      for (const auto& member : *object) add_member(member.key(), member.value());
    } else if (const json::array* array = value.if_array()) {
      for (std::size_t i = 0; i < array->size(); ++i) add_member(std::to_string(i), (*array)[i]);
    } else if (value.is_string()) {
      facts.set(name, std::string(value.get_string()));
    } else if (value.is_number()) {
      facts.set(name, value.to_number<double>());
    } else if (value.is_bool()) {
      facts.set(name, value.get_bool() ? 1.0 : 0.0);
    }
  }
};

std::string to_text(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  const double number = std::get<double>(value);
  const bool whole = number == std::round(number) || std::abs(number) >= 100;
  return whole ? fmt::format("{:.0f}", number + 0.0) : fmt::format("{:.3g}", number);
}

Facts Facts::from_json(std::string_view text) {
  Facts facts;
  Flattener::add(facts, "", parse(text));
  return facts;
}

std::optional<Value> Facts::find(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) return std::nullopt;
  return found->second;
}

double Facts::number(std::string_view name) const {
  const Value value = find(name).value_or(0.0);
  return std::holds_alternative<double>(value) ? std::get<double>(value) : 0;
}

std::string Facts::text(std::string_view name) const {
  return to_text(find(name).value_or(""));
}

std::vector<std::string> Facts::members(const std::string& name) const {
  const auto found = members_.find(name);
  return found == members_.end() ? std::vector<std::string>{} : found->second;
}

std::vector<std::string> strings_from_json(std::string_view json_array) {
  const json::value value = parse(json_array);
  std::vector<std::string> strings;
  for (const json::value& item : value.as_array()) strings.emplace_back(item.as_string());
  return strings;
}

}  // namespace poollab
