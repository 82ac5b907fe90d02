// Whole numbers as people type them. A mistake throws BadInput, starting with `what`.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace poollab {

struct Range {
  std::int64_t least;
  std::int64_t most;
};

std::int64_t parse_integer(std::string_view text, Range range, std::string_view what);

// Separated by commas, spaces or lines, with or without square brackets.
std::vector<std::int64_t> parse_integers(std::string_view text, Range range, std::string_view what);

}  // namespace poollab
