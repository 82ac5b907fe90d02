// What a program's threads did, written as it happens into shared memory, where it survives the
// program's crash. Each thread writes only its own slot and the events that it has claimed.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <span>

#include "shim/rules/attempt.hpp"
#include "shim/rules/rule.hpp"

namespace poollab::shim {

// Slower calls are worth the microsecond that it takes to find their descriptor's path.
inline constexpr Nanoseconds slow_call = std::chrono::milliseconds(1);

struct CallRecord {
  Nanoseconds start{};  // zero: there is no call
  Nanoseconds end{};
  Call call = Call::scandir;
  bool injected = false;
  std::int16_t error = 0;  // if a rule failed it
  ShortText<97> path;
};

struct CallTotal {
  std::uint64_t count = 0;
  Nanoseconds time{};
};

struct alignas(64) ThreadSlot {
  pid_t pid = 0;
  pid_t tid = 0;
  std::uintptr_t entry = 0;     // the function that it was started with, if known
  std::uintptr_t argument = 0;  // for that function
  std::uintptr_t handle = 0;    // its pthread_t
  Nanoseconds born{};           // zero: it never ran
  Nanoseconds died{};
  ShortText<15> name;
  CallRecord current;
  std::array<CallTotal, call_names.size()> totals{};
};

struct Event {
  std::atomic<std::uint32_t> thread;  // its slot's index plus one; written last
  CallRecord record;
};

// All zero bytes is an empty log.
class CallLog {
 public:
  // None if the table is full.
  ThreadSlot* claim_thread();

  // Without a slot the call is only counted as dropped.
  void begin(ThreadSlot* thread, CallRecord& record, const Attempt& attempt, bool will_wait);
  void end(ThreadSlot* thread, CallRecord& record, const Attempt& attempt);

  std::span<ThreadSlot> threads() {
    return {threads_.data(), std::min(thread_count_.load(), threads_.size())};
  }
  std::span<Event> events() {
    return {events_.data(), std::min(event_count_.load(), events_.size())};
  }
  std::uint64_t dropped_quick() const { return dropped_quick_; }
  std::uint64_t dropped_others() const { return dropped_others_; }

 private:
  std::atomic<std::size_t> thread_count_;
  std::atomic<std::size_t> event_count_;
  std::atomic<std::uint64_t> dropped_quick_;
  std::atomic<std::uint64_t> dropped_others_;
  std::array<ThreadSlot, 16384> threads_{};
  std::array<Event, 262144> events_{};
};

}  // namespace poollab::shim
