#include "shim/rules/call_log.hpp"

#include "shim/rules/faults.hpp"

namespace poollab::shim {
namespace {

[[gnu::noinline]] void note_full_path(CallRecord& record, const Attempt& attempt) {
  PathText path;
  resolve(attempt, path);
  if (!path.view().empty()) record.path.assign_tail(path.view());
}

}  // namespace

ThreadSlot* CallLog::claim_thread() {
  const std::size_t index = thread_count_++;
  return index < threads_.size() ? &threads_[index] : nullptr;
}

void CallLog::begin(ThreadSlot* thread, CallRecord& record, const Attempt& attempt,
                    bool will_wait) {
  record.call = attempt.call;
  if (!attempt.target.is_descriptor()) record.path.assign_tail(attempt.target.path);
  if (will_wait) note_full_path(record, attempt);
  record.start = now();
  if (thread != nullptr) thread->current = record;
}

void CallLog::end(ThreadSlot* thread, CallRecord& record, const Attempt& attempt) {
  record.end = now();
  if (thread == nullptr) {
    ++dropped_others_;
    return;
  }
  thread->current.start = {};
  CallTotal& total = thread->totals[static_cast<std::size_t>(record.call)];
  ++total.count;
  total.time += record.end - record.start;

  // The second half of the log is kept for the calls that a diagnosis needs.
  const bool slow = record.end - record.start >= slow_call;
  if (!slow && record.error == 0 && event_count_ >= events_.size() / 2) {
    ++dropped_quick_;
    return;
  }
  const std::size_t index = event_count_++;
  if (index >= events_.size()) {
    ++dropped_others_;
    return;
  }
  // After a close, the descriptor may be another file's.
  if (slow && !record.injected && record.call != Call::close) note_full_path(record, attempt);
  events_[index].record = record;
  events_[index].thread.store(static_cast<std::uint32_t>(thread - threads_.data()) + 1,
                              std::memory_order_release);
}

}  // namespace poollab::shim
