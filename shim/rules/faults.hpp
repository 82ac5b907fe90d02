// Applies the rules to one call. Safe in a signal handler: no locks, no allocation. Changes errno.
#pragma once

#include "shim/rules/attempt.hpp"
#include "shim/rules/rule_book.hpp"

namespace poollab::shim {

// On CLOCK_MONOTONIC.
Nanoseconds now();

struct Fault {
  RuleEntry* entry = nullptr;  // none if no more rules fire
  std::uint32_t term = 0;
  std::uint32_t edition = 0;  // of the book when the call began; later rules do not apply to it
  Nanoseconds delay{};

  explicit operator bool() const { return entry != nullptr; }
  bool waits() const { return entry != nullptr && (entry->rule.hold || delay.count() > 0); }
};

// The first rule after that of `previous` to fire on this call. Counts the match and the firing.
Fault next_fault(RuleBook& book, const Attempt& attempt, const Fault& previous = {});

// Waits out `fault` and each later one, until one of them fails the call. Returns that errno, or 0.
int suffer(RuleBook& book, const Attempt& attempt, Fault fault);

}  // namespace poollab::shim
