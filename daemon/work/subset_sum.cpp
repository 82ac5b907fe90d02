#include "daemon/work/subset_sum.hpp"

#include <fmt/ranges.h>

#include <sstream>
#include <utility>

namespace poollab {
namespace {

constexpr std::size_t longest_tail = 23;  // a table of 80 MiB
constexpr std::size_t longest_cached_tail = 19;
// Writing to the table or following a chain misses the cache; asking the filter seldom does.
constexpr std::int64_t table_effort = 8;

std::span<const std::int64_t> head_of(const Problem& problem) {
  return std::span(problem.numbers).first(problem.numbers.size() - problem.tail);
}

// A block is never more than a slice. Large ones pay only when the table outgrows the cache.
std::size_t block_bits_for(const Problem& problem) {
  return std::min<std::size_t>({head_of(problem).size(),
                                static_cast<std::size_t>(std::bit_width(problem.slice)) - 1,
                                problem.tail > longest_cached_tail ? 16U : 10U});
}

}  // namespace

void check_count(std::size_t numbers, std::string_view what) {
  if (numbers <= most_numbers) return;
  throw BadInput(fmt::format("{}: {} are too many; the limit is {}", what, numbers, most_numbers));
}

std::size_t best_tail(Algorithm algorithm, std::size_t numbers, std::size_t memory_bytes) {
  if (algorithm == Algorithm::brute || numbers < 2) return 0;
  // A little under half for a large table, where building costs much more than asking.
  const std::size_t half = numbers / 2;
  std::size_t tail = std::min(half - (half / 11), longest_tail);
  while (tail > 0 && SumTable::bytes_for(tail) > memory_bytes) --tail;
  return tail;
}

SubsetSum::Tools::Tools(const Problem& problem)
    : head_sums(head_of(problem)),
      block_bits(block_bits_for(problem)),
      sieve(head_of(problem).last(block_bits), problem.tail > longest_cached_tail),
      table(std::span(problem.numbers).last(problem.tail)),
      writer(problem.numbers) {}

SubsetSum::SubsetSum(Problem problem, MemoryBudget& budget, std::optional<Position> from)
    : problem_(std::move(problem)),
      budget_(budget),
      at_(from.value_or(Position{.head = low_bits(problem_.numbers.size() - problem_.tail)})) {}

void SubsetSum::reserve_memory() {
  if (!claim_) claim_.emplace(budget_, SumTable::bytes_for(problem_.tail));
}

Step SubsetSum::step(std::string& out) {
  reserve_memory();
  if (!tools_) tools_ = std::make_unique<Tools>(problem_);
  effort_left_ = static_cast<std::int64_t>(problem_.slice);

  while (!done_ && effort_left_ > 0 && !tools_->writer.is_full()) {
    if (!tools_->table.is_built()) {
      effort_left_ -= table_effort * static_cast<std::int64_t>(tools_->table.build_some());
    } else if (problem_.tail == 0 || !skip_hopeless_heads()) {
      walk_block();
    }
  }
  tools_->writer.move_to(out);
  if (!done_) return Step::more;
  tools_.reset();  // here, not on the loop thread, and before the worker's next job claims any
  claim_.reset();
  return Step::done;
}

// Walks down to the end of the present block of heads, or until the step is used up.
void SubsetSum::walk_block() {
  Tools& tools = *tools_;
  const Mask block = at_.head & ~low_bits(tools.block_bits);
  if (std::exchange(tools.sieved_block, block) != block) {
    tools.sieve.run(tools.table, problem_.target - tools.head_sums.of(block));
    effort_left_ -= static_cast<std::int64_t>(tools.sieve.size());
  }
  for (auto low = tools.sieve.next_below(at_.head - block + 1); low;
       low = tools.sieve.next_below(*low)) {
    at_.head = block | *low;
    if (!write_matches(problem_.target - tools.head_sums.of(at_.head))) return;
  }
  move_below(block);
}

// Writes the present head with each tail that has the sum it lacks. False if it had to break off.
bool SubsetSum::write_matches(std::int64_t lacking) {
  const SumTable& table = tools_->table;
  if (at_.link == 0) at_.link = table.first(SumTable::hash(lacking));
  for (; at_.link != 0; at_.link = table.next(at_.link)) {
    const bool overdrawn = -effort_left_ > static_cast<std::int64_t>(problem_.slice);
    if (overdrawn || tools_->writer.is_full()) return false;
    effort_left_ -= table_effort;
    const Mask mask = (at_.head << problem_.tail) | (at_.link - 1);
    if (mask != 0 && table.sum_of(at_.link) == lacking) tools_->writer.write(mask);
  }
  return true;
}

// If the head's first few choices have put the target out of reach of all the other numbers, no
// head that begins that way can match. Skips them all.
bool SubsetSum::skip_hopeless_heads() {
  const std::span<const std::int64_t> numbers = problem_.numbers;
  // How far the highest and lowest sums still possible are from the target.
  std::int64_t above = -problem_.target;
  std::int64_t below = problem_.target;
  for (const std::int64_t number : numbers) (number > 0 ? above : below) += std::abs(number);

  std::size_t open_bits = numbers.size() - problem_.tail;
  for (const std::int64_t number : numbers) {
    if (above < 0 || below < 0) {
      effort_left_ -= std::ssize(numbers);
      move_below(at_.head & ~low_bits(open_bits));
      return true;
    }
    if (open_bits == tools_->block_bits) break;
    const bool taken = ((at_.head >> --open_bits) & 1) != 0;
    (taken == (number > 0) ? below : above) -= std::abs(number);
  }
  return false;
}

void SubsetSum::move_below(Mask head) {
  done_ = head == 0;
  at_ = {.head = head - 1};
}

std::string SubsetSum::save() const {
  return fmt::format("{} {} {} {} {} {}", at_.head, at_.link, problem_.target, problem_.tail,
                     problem_.slice, fmt::join(problem_.numbers, " "));
}

std::unique_ptr<Work> restore_work(std::string_view saved, MemoryBudget& budget) {
  if (saved.empty()) return std::make_unique<NoWork>();
  std::istringstream fields{std::string(saved)};
  SubsetSum::Position position;
  Problem problem;
  fields >> position.head >> position.link >> problem.target >> problem.tail >> problem.slice;
  for (std::int64_t number = 0; fields >> number;) problem.numbers.push_back(number);
  return std::make_unique<SubsetSum>(std::move(problem), budget, position);
}

}  // namespace poollab
