// Finds which masks of a block might complete a sum in the table. It is where the time goes, so it
// is arranged around the cache: no branch to guess wrong, and for a large table the masks are asked
// about in the order of their hashes, which sweeps the table's filter from one end to the other.
#pragma once

#include <cstring>
#include <numeric>

#include "daemon/work/sum_table.hpp"

namespace poollab {

class Sieve {
 public:
  // A block is all the masks over these numbers.
  Sieve(std::span<const std::int64_t> numbers, bool in_hash_order)
      : sums_(subset_sums(numbers)), masks_(sums_.size()), likely_(sums_.size()) {
    std::iota(masks_.begin(), masks_.end(), 0U);
    if (in_hash_order) sort_roughly();
  }

  std::size_t size() const { return masks_.size(); }

  // Marks the masks for which the table may have `lacking` less their own sum.
  void run(const SumTable& table, std::int64_t lacking) {
    const SumTable::Filter filter = table.filter();
    const std::span<Mark> likely = likely_;
    const std::uint32_t* mask = masks_.data();
    for (const std::int64_t sum : sums_)
      likely[*mask++] = static_cast<Mark>(filter.may_have(SumTable::hash(lacking - sum)));
  }

  // The highest marked mask below `end`.
  std::optional<std::size_t> next_below(std::size_t end) const {
    const auto* found = static_cast<const Mark*>(::memrchr(likely_.data(), 1, end));
    if (found == nullptr) return std::nullopt;
    return found - likely_.data();
  }

 private:
  enum class Mark : std::uint8_t { no, maybe };

  // A counting sort, by the top bits of each hash.
  void sort_roughly() {
    const std::vector<std::int64_t> sums = sums_;
    const auto bin = [](std::int64_t sum) { return SumTable::hash(sum) >> 52; };
    std::vector<std::uint32_t> places(std::size_t{1} << 12);
    for (const std::int64_t sum : sums) ++places[bin(sum)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (std::uint32_t mask = 0; mask < sums.size(); ++mask) {
      const std::uint32_t place = places[bin(sums[mask])]++;
      sums_[place] = sums[mask];
      masks_[place] = mask;
    }
  }

  std::vector<std::int64_t> sums_;
  std::vector<std::uint32_t> masks_;
  std::vector<Mark> likely_;
};

}  // namespace poollab
