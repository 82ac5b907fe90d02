// A request's name=value pairs, from its query and from a form in its body.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/base/options.hpp"
#include "daemon/http/request.hpp"

namespace poollab {

class Parameters {
 public:
  // A name that is not `known` is refused: a misspelt timeout_ms must not pass in silence.
  Parameters(const Request& request, std::initializer_list<std::string_view> known);

  std::optional<OptionValue> find(std::string_view name) const;
  OptionValue require(std::string_view name) const;

 private:
  void read(std::string_view pairs, std::initializer_list<std::string_view> known);

  std::vector<OptionValue> values_;
};

std::string percent_encode(std::string_view text);

}  // namespace poollab
