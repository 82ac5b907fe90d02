// Finds this process's rules: in the control file that POOLLAB_CONTROL names, or in POOLLAB_INJECT.
// Everything is constant-initialised, because calls come before constructors.
#pragma once

#include "shim/rules/control.hpp"

namespace poollab::shim {

// Every call until the rules have been found, so that the first call goes looking for them.
extern constinit std::atomic<const std::atomic<CallSet>*> watched_calls;

// All that a call pays when no rule names it.
inline bool is_watched(CallSet calls) {
  return (watched_calls.load(std::memory_order_acquire)->load(std::memory_order_relaxed) & calls) !=
         0;
}

// None if there are no rules, or they are being looked for right now.
RuleBook* rule_book();

// None unless calls are being traced.
CallLog* call_log();

}  // namespace poollab::shim
