// The peer for large sums: meet in the middle, over two lists of sums kept sorted by merging.
// merge_solver TARGET NUMBER... prints its time in ms, then the matches in the daemon's order.
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <span>
#include <string>
#include <vector>

namespace {

struct [[gnu::packed]] Subset {
  std::int64_t sum;
  std::uint32_t mask;
};

// Merges the list with itself plus each number, in place from the back.
std::vector<Subset> sorted_sums(std::span<const std::int64_t> numbers) {
  std::vector<Subset> sums(std::size_t{1} << numbers.size());
  std::vector<Subset> shifted((sums.size() + 1) / 2);
  std::size_t size = 1;
  for (auto number = numbers.rbegin(); number != numbers.rend(); ++number, size *= 2) {
    for (std::size_t i = 0; i < size; ++i)
      shifted[i] = {sums[i].sum + *number, sums[i].mask | static_cast<std::uint32_t>(size)};
    std::size_t a = size;
    for (std::size_t b = size, out = 2 * size; b > 0;) {
      sums[--out] = a > 0 && sums[a - 1].sum > shifted[b - 1].sum ? sums[--a] : shifted[--b];
    }
  }
  return sums;
}

}  // namespace

int main(int argc, char** argv) {
  const std::int64_t target = std::stoll(argv[1]);
  std::vector<std::int64_t> numbers;
  for (int i = 2; i < argc; ++i) numbers.push_back(std::stoll(argv[i]));

  const auto start = std::chrono::steady_clock::now();
  const std::size_t half = numbers.size() / 2;
  const std::vector<Subset> heads = sorted_sums(std::span(numbers).first(numbers.size() - half));
  const std::vector<Subset> tails = sorted_sums(std::span(numbers).last(half));
  std::vector<std::uint64_t> masks;
  std::size_t end = tails.size();
  for (const Subset& head : heads) {
    while (end > 0 && head.sum + tails[end - 1].sum > target) --end;
    for (std::size_t i = end; i > 0 && head.sum + tails[i - 1].sum == target; --i) {
      masks.push_back((std::uint64_t{head.mask} << half) | tails[i - 1].mask);
    }
  }
  std::erase(masks, 0);
  std::ranges::sort(masks, std::greater());
  std::string out;
  for (const std::uint64_t mask : masks) {
    std::vector<std::int64_t> taken;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (((mask >> (numbers.size() - 1 - i)) & 1) != 0) taken.push_back(numbers[i]);
    }
    out += fmt::format("Match: [{}]\n", fmt::join(taken, ","));
  }
  fmt::print(
      "{}\n{}",
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count(),
      out);
}
