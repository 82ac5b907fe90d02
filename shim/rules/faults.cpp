#include "shim/rules/faults.hpp"

#include <linux/futex.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>

#include "shim/rules/glob.hpp"

namespace poollab::shim {
namespace {

using namespace std::chrono_literals;

// A number in [0, 1) that depends on nothing else, so that a seed repeats a run. (SplitMix64's
// mixer.)
double random_fraction(std::uint64_t seed, std::uint64_t rule, std::uint64_t draw) {
  std::uint64_t bits = 0;
  for (const std::uint64_t part : {seed, rule, draw}) {
    bits = (bits ^ part) + 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    bits ^= bits >> 31;
  }
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

bool thread_matches(const Rule& rule, const Stranger* stranger) {
  if (rule.threads == ThreadFilter::any) return true;
  if (rule.threads == ThreadFilter::named) {
    std::array<char, 16> own{};
    if (stranger == nullptr) ::prctl(PR_GET_NAME, own.data());
    return glob_matches(rule.thread_name.view(), stranger != nullptr ? stranger->name : own.data());
  }
  const bool is_main = stranger != nullptr ? stranger->is_main : ::gettid() == ::getpid();
  return is_main == (rule.threads == ThreadFilter::main);
}

// Not inlined, so that only calls that need a path pay for its 4 KB of stack.
[[gnu::noinline]] bool target_matches(const Rule& rule, const Attempt& attempt, bool must_be_file) {
  PathText resolved;
  resolve(attempt, resolved);
  const std::string_view path = resolved.view();
  if (must_be_file && !is_file(path)) return false;
  return rule.path.view().empty() || glob_matches_path(rule.path.view(), path);
}

bool matches(const Rule& rule, const Attempt& attempt) {
  if (((rule.calls | rule.calls_on_files) & attempt.names()) == 0) return false;
  if (!thread_matches(rule, attempt.thread)) return false;
  const bool must_be_file = (rule.calls & attempt.names()) == 0 && attempt.target.is_descriptor();
  return (!must_be_file && rule.path.view().empty()) || target_matches(rule, attempt, must_be_file);
}

// Sleeps on the rule's futex, so that removing the rule ends the wait. Unlike nanosleep this is
// no cancellation point, which the real call may not be either. False if a signal ended it.
bool wait_out(const Fault& fault) {
  const Rule& rule = fault.entry->rule;
  if (!fault.waits()) return true;
  const Nanoseconds until = now() + (rule.hold ? 24h * 3650 : fault.delay);
  const timespec deadline{until / 1s, (until % 1s) / 1ns};
  while (fault.entry->term == fault.term) {
    const long result = ::syscall(SYS_futex, &fault.entry->term, FUTEX_WAIT_BITSET, fault.term,
                                  &deadline, nullptr, FUTEX_BITSET_MATCH_ANY);
    if (result < 0 && errno == EINTR && rule.interruptible) return false;
    if (result < 0 && errno != EINTR) break;
  }
  return true;
}

}  // namespace

Nanoseconds now() {
  timespec time{};
  ::clock_gettime(CLOCK_MONOTONIC, &time);
  return std::chrono::seconds(time.tv_sec) + Nanoseconds(time.tv_nsec);
}

Fault next_fault(RuleBook& book, const Attempt& attempt, const Fault& previous) {
  const std::span<RuleEntry> entries = book.entries();
  std::size_t index = previous ? static_cast<std::size_t>(previous.entry - entries.data()) + 1 : 0;
  for (; index < entries.size(); ++index) {
    RuleEntry& entry = entries[index];
    const Rule& rule = entry.rule;
    const std::uint32_t term = entry.term;
    if (term % 2 == 0 || (previous && term > previous.edition) || !matches(rule, attempt)) continue;
    const std::uint64_t count = ++entry.matched;
    if (count < rule.first_match || count > rule.last_match) continue;
    if (random_fraction(book.seed(), index, 2 * count) >= rule.chance) continue;
    ++entry.fired;
    const double swing = (2 * random_fraction(book.seed(), index, (2 * count) + 1)) - 1;
    return {&entry, term, previous ? previous.edition : book.edition(),
            rule.delay + std::chrono::duration_cast<Nanoseconds>(rule.jitter * swing)};
  }
  return {};
}

int suffer(RuleBook& book, const Attempt& attempt, Fault fault) {
  for (; fault; fault = next_fault(book, attempt, fault)) {
    if (!wait_out(fault)) return EINTR;
    if (fault.entry->rule.error != 0) return fault.entry->rule.error;
  }
  return 0;
}

}  // namespace poollab::shim
