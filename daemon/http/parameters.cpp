#include "daemon/http/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

// Only the library's decoder: its URL parser refuses the raw [1,2] and UTF-8 that people send.
std::string percent_decode(std::string_view text) {
  const auto encoded = boost::urls::make_pct_string_view(text);
  if (!encoded) {
    throw BadInput(
        fmt::format("{} has a % without two hex digits; write a % itself as %25", quote(text)));
  }
  boost::urls::encoding_opts options;
  options.space_as_plus = true;
  return encoded->decode(options);
}

// Removes from `text` everything up to the separator, and the separator.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view first = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(first.size() + 1, text.size()));
  return first;
}

}  // namespace

Parameters::Parameters(const Request& request, std::initializer_list<std::string_view> known) {
  read(request.query, known);
  read(request.body, known);
}

void Parameters::read(std::string_view pairs, std::initializer_list<std::string_view> known) {
  while (!pairs.empty()) {
    std::string_view pair = take_until(pairs, '&');
    if (pair.empty()) continue;
    std::string name = percent_decode(take_until(pair, '='));
    if (std::ranges::find(known, name) == known.end()) {
      throw BadInput(fmt::format("unknown parameter {}; this route takes {}", quote(name),
                                 fmt::join(known.begin(), known.end(), ", ")));
    }
    if (find(name)) throw BadInput(fmt::format("{} is given twice", name));
    values_.push_back({percent_decode(pair), std::move(name)});
  }
}

std::optional<OptionValue> Parameters::find(std::string_view name) const {
  const auto found = std::ranges::find(values_, name, &OptionValue::origin);
  if (found == values_.end()) return std::nullopt;
  return *found;
}

OptionValue Parameters::require(std::string_view name) const {
  if (auto value = find(name)) return *std::move(value);
  throw BadInput(fmt::format("the parameter {} is missing", name));
}

std::string percent_encode(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

}  // namespace poollab
