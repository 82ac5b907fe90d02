#include "daemon/work/subset_sum.hpp"

#include <numeric>

#include "tests/support/catch.hpp"
#include "tests/support/oracle.hpp"

namespace poollab {
namespace {

std::string solve(Problem problem, bool move_between_steps = false) {
  MemoryBudget budget(SIZE_MAX);
  std::unique_ptr<Work> work = std::make_unique<SubsetSum>(std::move(problem), budget);
  std::string out;
  for (std::size_t size = 0; work->step(out) == Step::more; size = out.size()) {
    if (move_between_steps && out.size() > size) work = restore_work(work->save(), budget);
  }
  return out;
}

TEST_CASE("both algorithms agree with a plain enumeration", "[sum]") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 600; ++round) {
    const Puzzle puzzle = Puzzle::random(random, round % 20 == 0 ? 17 : 12);
    const std::size_t slice = std::array<std::size_t, 4>{1, 7, 1000, default_slice}[random() % 4];
    const std::string expected = puzzle.answer();
    CAPTURE(puzzle.url(), slice);
    for (const Algorithm algorithm : {Algorithm::split, Algorithm::brute}) {
      const std::size_t tail = best_tail(algorithm, puzzle.numbers.size(), SIZE_MAX);
      REQUIRE((solve({puzzle.numbers, puzzle.target, tail, slice}) == expected));
    }
  }
}

TEST_CASE("any tail gives the same bytes, even when the work is saved and restored", "[sum]") {
  std::mt19937_64 random(2);
  for (int round = 0; round < 150; ++round) {
    const Puzzle puzzle = Puzzle::random(random, 14);
    const std::size_t tail = random() % (puzzle.numbers.size() + 1);
    CAPTURE(puzzle.url(), tail);
    REQUIRE((solve({puzzle.numbers, puzzle.target, tail, 3000}, true) == puzzle.answer()));
  }
}

TEST_CASE("the empty subset is never a match", "[sum]") {
  CHECK(solve({{}, 0}).empty());
  CHECK(solve({{0}, 0}) == "Match: [0]\n");
  CHECK(solve({{0, 0}, 0, 1}) == "Match: [0,0]\nMatch: [0]\nMatch: [0]\n");
}

TEST_CASE("all 64 positions are used", "[sum]") {
  std::vector<std::int64_t> numbers(64);
  std::iota(numbers.begin(), numbers.end(), 1);
  CHECK(solve({numbers, 5, 10}) == "Match: [1,4]\nMatch: [2,3]\nMatch: [5]\n");
  CHECK(solve({numbers, 2080, 10}) == fmt::format("Match: [{}]\n", fmt::join(numbers, ",")));

  MemoryBudget budget(SIZE_MAX);
  SubsetSum brute({numbers, 2080 - 64}, budget);
  std::string out;
  CHECK(brute.step(out) == Step::more);
  CHECK(out == fmt::format("Match: [{}]\n", fmt::join(std::span(numbers).first(63), ",")));
}

TEST_CASE("a planted subset of 36 large numbers is found", "[sum]") {
  std::mt19937_64 random(3);
  Problem problem{.numbers = std::vector<std::int64_t>(36),
                  .tail = best_tail(Algorithm::split, 36, SIZE_MAX)};
  std::vector<std::int64_t> planted;
  for (std::int64_t& number : problem.numbers) {
    number = static_cast<std::int64_t>(random() >> 16) - (std::int64_t{1} << 47);
    if (random() % 2 == 0) planted.push_back(number);
  }
  problem.target = std::reduce(planted.begin(), planted.end());
  CHECK(solve(problem) == fmt::format("Match: [{}]\n", fmt::join(planted, ",")));
}

TEST_CASE("a step's output is bounded, whatever the slice", "[sum]") {
  MemoryBudget budget(SIZE_MAX);
  SubsetSum work({std::vector<std::int64_t>(40), 0, 15, std::size_t{1} << 40}, budget);
  std::string out;
  CHECK(work.step(out) == Step::more);
  CHECK(out.size() >= step_output_bytes);
  CHECK(out.size() < step_output_bytes + 100);
}

TEST_CASE("tables share a budget, and give it back", "[sum]") {
  MemoryBudget budget(SumTable::bytes_for(16));
  const Problem problem{std::vector<std::int64_t>(34, 2), 35, 16};
  auto first = std::make_unique<SubsetSum>(problem, budget);
  SubsetSum second(problem, budget);
  first->reserve_memory();
  CHECK_THROWS_WITH(second.reserve_memory(), has("--solver-memory-mib"));
  first.reset();
  CHECK_NOTHROW(second.reserve_memory());
  CHECK(SumTable::bytes_for(best_tail(Algorithm::split, 64, 1 << 20)) <= 1 << 20);
}

}  // namespace
}  // namespace poollab
