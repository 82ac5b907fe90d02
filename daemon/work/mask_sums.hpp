// The sum of the numbers that a bit mask picks. The last number is bit 0.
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

// For every mask. The second half of each list is its first half, plus one more number.
inline std::vector<std::int64_t> subset_sums(std::span<const std::int64_t> numbers) {
  std::vector<std::int64_t> list(std::size_t{1} << numbers.size());
  std::int64_t* const sums = list.data();
  for (std::size_t bit = 0; bit < numbers.size(); ++bit) {
    const std::size_t half = std::size_t{1} << bit;
    const std::int64_t number = numbers[numbers.size() - 1 - bit];
    for (std::size_t mask = 0; mask < half; ++mask) sums[half + mask] = sums[mask] + number;
  }
  return list;
}

// For any one mask, with a look-up for each of its bytes.
class MaskSums {
 public:
  explicit MaskSums(std::span<const std::int64_t> numbers) {
    do {
      const std::size_t count = std::min<std::size_t>(numbers.size(), 8);
      by_byte_.push_back(subset_sums(numbers.last(count)));
      numbers = numbers.first(numbers.size() - count);
    } while (!numbers.empty());
  }

  std::span<const std::int64_t> of_lowest_byte() const { return by_byte_.front(); }

  std::int64_t of(Mask mask) const {
    std::int64_t sum = 0;
    for (const std::vector<std::int64_t>& sums : by_byte_) {
      sum += sums[mask & 0xFF];
      mask >>= 8;
    }
    return sum;
  }

 private:
  std::vector<std::vector<std::int64_t>> by_byte_;
};

}  // namespace poollab
