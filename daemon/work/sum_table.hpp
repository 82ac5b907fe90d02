// Every subset of a few numbers, found by its sum: a hash table of chains, behind a Bloom filter.
// Nearly every look-up is for a sum that is not there, and the filter is small enough to say so
// from the cache.
#pragma once

#include <array>
#include <optional>

#include "daemon/base/pages.hpp"
#include "daemon/work/mask_sums.hpp"

namespace poollab {

class SumTable {
 public:
  explicit SumTable(std::span<const std::int64_t> numbers);
  static std::size_t bytes_for(std::size_t numbers);

  bool is_built() const { return added_ == next_.size(); }
  // Adds one block of subsets, and returns how many that was.
  std::size_t build_some();

  static std::uint64_t hash(std::int64_t sum) {
    return static_cast<std::uint64_t>(sum) * 0x9E3779B97F4A7C15;
  }

  struct Filter {
    // False only if no subset has the sum with this hash.
    bool may_have(std::uint64_t hash) const { return (pattern(hash) & ~words[hash >> shift]) == 0; }
    std::span<const std::uint32_t> words;
    int shift;
  };
  Filter filter() const { return {filter_, filter_shift_}; }

  // A link names a mask, plus one; 0 ends a chain. A chain runs from high masks to low, and may
  // hold other sums too.
  using Link = std::uint32_t;
  Link first(std::uint64_t hash) const {
    const std::uint32_t head = heads_[hash >> head_shift_];
    return (head & tag(hash)) != 0 ? head & link_bits : 0;
  }

  Link next(Link link) const { return next_[link - 1]; }
  std::int64_t sum_of(Link link) const { return sums_.of(link - 1); }

 private:
  // Each sum sets one of these patterns of a few bits in one word of the filter.
  static const std::array<std::uint32_t, 1024> patterns;
  static std::uint32_t pattern(std::uint64_t hash) {
    return patterns[(hash >> 30) % patterns.size()];
  }

  // A chain's head has eight bits to spare. They are a second filter, which saves walking the
  // chain.
  static constexpr std::uint32_t link_bits = 0xFFFFFF;
  static std::uint32_t tag(std::uint64_t hash) { return (link_bits + 1) << ((hash >> 27) % 8); }

  std::span<std::uint32_t> allocate(std::size_t bytes);

  MaskSums sums_;
  std::vector<std::uint32_t> small_;
  std::optional<Pages<std::uint32_t>> large_;
  std::span<std::uint32_t> memory_;  // one of those two
  std::span<std::uint32_t> filter_;
  std::span<Link> heads_;
  std::span<Link> next_;
  int filter_shift_;
  int head_shift_;
  std::size_t added_ = 0;
};

}  // namespace poollab
