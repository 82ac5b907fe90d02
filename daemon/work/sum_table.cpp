#include "daemon/work/sum_table.hpp"

namespace poollab {
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

std::size_t subsets(std::size_t numbers) {
  return std::size_t{1} << numbers;
}

std::size_t filter_words(std::size_t numbers) {
  return std::max<std::size_t>(subsets(numbers) / 2, 256);
}

std::size_t chains(std::size_t numbers) {
  return std::max<std::size_t>(subsets(numbers), 2);
}

// The shift that leaves the top bits of a hash as an index below `size`.
int shift_for(std::size_t size) {
  return 64 - std::countr_zero(size);
}

}  // namespace

constinit const std::array<std::uint32_t, 1024> SumTable::patterns = [] {
  std::array<std::uint32_t, 1024> all{};
  std::uint64_t random = 1;
  for (std::uint32_t& pattern : all) {
    while (std::popcount(pattern) < 5) {
      random = random * 6364136223846793005 + 1442695040888963407;
      pattern |= 1U << (random >> 59);
    }
  }
  return all;
}();

std::size_t SumTable::bytes_for(std::size_t numbers) {
  return (filter_words(numbers) + chains(numbers) + subsets(numbers)) * sizeof(Link);
}

SumTable::SumTable(std::span<const std::int64_t> numbers)
    : sums_(numbers),
      memory_(allocate(bytes_for(numbers.size()))),
      filter_(memory_.first(filter_words(numbers.size()))),
      heads_(memory_.subspan(filter_.size(), chains(numbers.size()))),
      next_(memory_.last(subsets(numbers.size()))),
      filter_shift_(shift_for(filter_.size())),
      head_shift_(shift_for(heads_.size())) {}

// A small table is not worth two system calls. A large one wants huge pages, and must go back to
// the system with its job.
std::span<std::uint32_t> SumTable::allocate(std::size_t bytes) {
  if (bytes < huge_page_bytes) {
    small_.resize(bytes / sizeof(Link));
    return small_;
  }
  large_.emplace(bytes / sizeof(Link)).prefer_huge_pages();
  return large_->items();
}

// Masks are added in rising order, each at the front of its chain.
std::size_t SumTable::build_some() {
  const std::int64_t block_sum = sums_.of(added_);
  auto link = static_cast<Link>(added_);
  for (const std::int64_t rest : sums_.of_lowest_byte()) {
    const std::uint64_t key = hash(block_sum + rest);
    filter_[key >> filter_shift_] |= pattern(key);
    Link& head = heads_[key >> head_shift_];
    next_[link] = head & link_bits;
    head = (head & ~link_bits) | tag(key) | ++link;
  }
  added_ = link;
  return sums_.of_lowest_byte().size();
}

}  // namespace poollab
