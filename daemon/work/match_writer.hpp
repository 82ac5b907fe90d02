// Writes "Match: [1,2,-3]\n" for a mask. Each number is turned into text only once.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <string>

#include "daemon/work/mask_sums.hpp"

namespace poollab {

class MatchWriter {
 public:
  explicit MatchWriter(std::span<const std::int64_t> numbers) : by_bit_(numbers.size()) {
    auto text = by_bit_.rbegin();
    for (const std::int64_t number : numbers) {
      const fmt::format_int digits(number);
      *std::copy_n(digits.data(), digits.size(), text->characters.data()) = ',';
      text++->length = digits.size() + 1;
    }
    start.copy(line_.data(), start.size());
  }

  // The mask must not be empty, nor the same as the last.
  void append(std::string& out, Mask mask) {
    // Matches come in order, so the start of the last line is usually right already.
    const Mask below_change = low_bits(static_cast<std::size_t>(std::bit_width(mask ^ last_)));
    const Mask kept = mask & ~below_change;
    std::size_t end = kept == 0 ? start.size() : ends_[static_cast<std::size_t>(std::countr_zero(kept))];
    for (Mask changed = mask & below_change; changed != 0;) {
      const auto bit = static_cast<std::size_t>(std::bit_width(changed)) - 1;
      changed ^= Mask{1} << bit;
      // Copying a fixed size is faster than copying the exact one.
      std::memcpy(&line_[end], by_bit_[bit].characters.data(), widest);
      ends_[bit] = end += by_bit_[bit].length;
    }
    last_ = mask;
    out.append(line_.data(), end + 1);
    out[out.size() - 2] = ']';
    out.back() = '\n';
  }

 private:
  static constexpr std::string_view start = "Match: [";
  static constexpr std::size_t widest = 24;
  struct Text {
    std::array<char, widest> characters{};
    std::size_t length = 0;
  };

  std::vector<Text> by_bit_;
  std::array<char, start.size() + (64 * widest)> line_{};
  std::array<std::size_t, 64> ends_{};  // where each bit's number ends in the line
  Mask last_ = 0;
};

}  // namespace poollab
