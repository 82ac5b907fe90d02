// The sum of the numbers that a bit mask picks; the last number is bit 0. The sums for the low
// bits are listed once, so that a loop over masks adds nothing up.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace poollab {

using Mask = std::uint64_t;

constexpr Mask low_bits(std::size_t count) {
  return count >= 64 ? ~Mask{0} : (Mask{1} << count) - 1;
}

class MaskSums {
 public:
  explicit MaskSums(std::span<const std::int64_t> numbers)
      : by_bit_(numbers.rbegin(), numbers.rend()),
        listed_bits_(std::min<std::size_t>(numbers.size(), 10)),
        listed_(std::size_t{1} << listed_bits_) {
    // The second half of each list is its first half, plus one more number.
    for (std::size_t bit = 0; bit < listed_bits_; ++bit) {
      const auto half = std::ptrdiff_t{1} << bit;
      std::transform(listed_.begin(), listed_.begin() + half, listed_.begin() + half,
                     [number = by_bit_[bit]](std::int64_t sum) { return sum + number; });
    }
  }

  

  // Masks that differ only in the listed bits form a block.
  Mask block_mask() const { return low_bits(listed_bits_); }
  std::size_t block_bits() const { return listed_bits_; }
  std::span<const std::int64_t> within_block() const { return listed_; }

  std::int64_t of(Mask mask) const {
    std::int64_t sum = listed_[mask & block_mask()];
    for (mask &= ~block_mask(); mask != 0; mask &= mask - 1) sum += lowest_number(mask);
    return sum;
  }

 private:
  std::int64_t lowest_number(Mask mask) const {
    return by_bit_[static_cast<std::size_t>(std::countr_zero(mask))];
  }

  std::vector<std::int64_t> by_bit_;
  std::size_t listed_bits_;
  std::vector<std::int64_t> listed_;
};

}  // namespace poollab
