// Subset-sum as resumable work. The numbers are cut in two. The sums of the tail's subsets go into
// a table; the head's subsets are walked from the highest mask down, each asking the table for
// what it lacks. Brute force is the case where the tail is empty.
#pragma once

#include <optional>

#include "daemon/base/numbers.hpp"
#include "daemon/work/match_writer.hpp"
#include "daemon/work/memory_budget.hpp"
#include "daemon/work/sieve.hpp"
#include "daemon/work/work.hpp"

namespace poollab {

inline constexpr std::size_t most_numbers = 64;
inline constexpr Range number_range{-(std::int64_t{1} << 53), std::int64_t{1} << 53};
inline constexpr std::size_t default_slice = 65536;

enum class Algorithm : std::uint8_t { split, brute };
inline constexpr std::array<std::string_view, 2> algorithm_names{"split", "brute"};

// Throws BadInput, starting with `what`, if there are too many numbers.
void check_count(std::size_t numbers, std::string_view what);

struct Problem {
  std::vector<std::int64_t> numbers;
  std::int64_t target = 0;
  std::size_t tail = 0;               // how many numbers go into the table
  std::size_t slice = default_slice;  // subsets a step
};

// The fastest tail whose table fits in `memory_bytes`.
std::size_t best_tail(Algorithm algorithm, std::size_t numbers, std::size_t memory_bytes);

class SubsetSum final : public Work {
 public:
  // Where the walk has got to: all that a paused job needs besides its problem.
  struct Position {
    Mask head = 0;
    SumTable::Link link = 0;  // the next in the chain for `head`, or 0 if it is yet to be looked up
  };

  SubsetSum(Problem problem, MemoryBudget& budget, std::optional<Position> from = std::nullopt);

  Step step(std::string& out) override;
  void reserve_memory() override;
  std::string save() const override;

 private:
  // Made at the first step, so that a job in a queue is small.
  struct Tools {
    explicit Tools(const Problem& problem);
    MaskSums head_sums;
    std::size_t block_bits;  // heads that differ only in so many low bits are sieved together
    Sieve sieve;
    std::optional<Mask> sieved_block;
    SumTable table;
    MatchWriter writer;
  };

  void walk_block();

  bool write_matches(std::int64_t lacking);
  bool skip_hopeless_heads();
  void move_below(Mask head);

  Problem problem_;
  MemoryBudget& budget_;
  std::optional<MemoryBudget::Claim> claim_;
  std::unique_ptr<Tools> tools_;
  Position at_;
  bool done_ = false;
  std::int64_t effort_left_ = 0;  // of this step, in subsets
};

// The other half of Work::save().
std::unique_ptr<Work> restore_work(std::string_view saved, MemoryBudget& budget);

}  // namespace poollab
