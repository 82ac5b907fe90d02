#include "shim/preload/intercept.hpp"

#include "shim/preload/real.hpp"
#include "shim/preload/threads.hpp"
#include "shim/rules/faults.hpp"

namespace poollab::shim {

int Interception::before() {
  const ErrnoKeeper keeper;
  RuleBook* const book = rule_book();
  if (book == nullptr) return 0;
  const Fault fault = next_fault(*book, attempt_);
  record_.injected = static_cast<bool>(fault);
  log_ = call_log();
  if (log_ != nullptr) log_->begin(own_slot(*log_), record_, attempt_, fault.waits());
  record_.error = static_cast<std::int16_t>(suffer(*book, attempt_, fault));
  return record_.error;
}

void Interception::after() {
  if (log_ == nullptr) return;
  const ErrnoKeeper keeper;
  log_->end(own_slot(*log_), record_, attempt_);
}

}  // namespace poollab::shim
