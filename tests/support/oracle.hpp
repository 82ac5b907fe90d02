// Subset-sum the plainest way, and seeded problems to hold the solver to it.
#pragma once

#include <fmt/ranges.h>

#include <random>
#include <string>
#include <vector>

namespace poollab {

struct Puzzle {
  std::vector<std::int64_t> numbers;
  std::int64_t target = 0;

  std::string url() const {
    return fmt::format("/subsetSum?data=[{}]&sum={}", fmt::join(numbers, ","), target);
  }

  // Taking each number before leaving it out visits masks in descending order.
  std::string answer() const {
    std::string out;
    std::vector<std::int64_t> taken;
    enumerate(0, 0, taken, out);
    return out;
  }

  // Narrow ranges give duplicates, zeros and many matches; the last kind has the extremes.
  static Puzzle random(std::mt19937_64& random, std::size_t most) {
    constexpr std::int64_t extreme = std::int64_t{1} << 53;
    const std::int64_t bound =
        std::array<std::int64_t, 5>{1, 3, 20, 1'000'000'000'000, extreme}[random() % 5];
    std::uniform_int_distribution<std::int64_t> any(random() % 3 == 0 ? 0 : -bound, bound);
    Puzzle puzzle{std::vector<std::int64_t>(random() % (most + 1))};
    for (std::int64_t& number : puzzle.numbers) {
      number = bound == extreme
                   ? (static_cast<std::int64_t>(random() % 3) - 1) * (extreme - (any(random) & 1))
                   : any(random);
      if (random() % 2 == 0) puzzle.target += number;
    }
    if (random() % 8 == 0) puzzle.target = any(random);
    puzzle.target = std::clamp(puzzle.target, -extreme, extreme);
    return puzzle;
  }

 private:
  void enumerate(std::size_t next, std::int64_t sum, std::vector<std::int64_t>& taken,
                 std::string& out) const {
    if (next == numbers.size()) {
      if (sum == target && !taken.empty())
        out += fmt::format("Match: [{}]\n", fmt::join(taken, ","));
      return;
    }
    taken.push_back(numbers[next]);
    enumerate(next + 1, sum + numbers[next], taken, out);
    taken.pop_back();
    enumerate(next + 1, sum, taken, out);
  }
};

}  // namespace poollab
