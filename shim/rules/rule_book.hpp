// The rules in force, in memory that every thread and process of a program may read while one
// writer changes it. Entries are only ever added or switched off, so a reader needs no lock.
#pragma once

#include <atomic>
#include <span>

#include "shim/rules/rule.hpp"

namespace poollab::shim {

struct RuleEntry {
  Rule rule;
  // While in force, the odd number of the edition that brought it in. It is a futex: a held call
  // waits for it to change.
  std::atomic<std::uint32_t> term;
  std::atomic<std::uint64_t> matched;  // in this term
  std::atomic<std::uint64_t> fired;

  bool in_force() const { return term.load() % 2 == 1; }
};

// All zero bytes is an empty book.
class RuleBook {
 public:
  // Either every rule is good and they replace the old ones, or nothing changes. A rule with the
  // same text as before carries on: its count goes on, and its calls stay held.
  std::optional<Complaint> replace(std::string_view rules);

  // The calls that a wrapper must look at: those that rules name, or all if they are being traced.
  const std::atomic<CallSet>& watched() const { return watched_; }
  void watch_everything();

  std::span<RuleEntry> entries() { return {entries_.data(), std::min(count_.load(), capacity)}; }

  // Goes up with each replacement.
  std::uint32_t edition() const { return (2 * replacements_) + 1; }

  std::uint64_t seed() const { return seed_; }
  // Takes POOLLAB_SEED, or without it a random one.
  std::optional<Complaint> choose_seed();

 private:
  static constexpr std::size_t capacity = 1024;

  RuleEntry* find(std::string_view text);

  std::atomic<CallSet> watched_;
  std::atomic<std::uint32_t> replacements_;
  CallSet always_watched_ = 0;
  std::uint64_t seed_ = 0;
  std::atomic<std::size_t> count_;
  std::array<RuleEntry, capacity> entries_{};
};

}  // namespace poollab::shim
