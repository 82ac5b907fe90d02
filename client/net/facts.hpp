// Named numbers and texts. JSON becomes these by joining keys with dots: "pools.io.busy".
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace poollab {

using Value = std::variant<double, std::string>;

// A whole number in full; any other to three or four digits.
std::string to_text(const Value& value);

class Facts {
 public:
  static Facts from_json(std::string_view json);

  void set(const std::string& name, Value value) {
    values_.insert_or_assign(name, std::move(value));
  }
  std::optional<Value> find(std::string_view name) const;
  // Zero or empty if there is none of that type.
  double number(std::string_view name) const;
  std::string text(std::string_view name) const;
  // The keys of the object, or indexes of the array, with this name, in their order.
  std::vector<std::string> members(const std::string& name) const;

 private:
  friend class Flattener;
  std::map<std::string, Value, std::less<>> values_;
  std::map<std::string, std::vector<std::string>> members_;
};

std::vector<std::string> strings_from_json(std::string_view json_array);

}  // namespace poollab
