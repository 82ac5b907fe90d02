#include "daemon/ring/timer.hpp"

#include <algorithm>

namespace poollab {

void Timers::arm_for_earliest() {
  if (schedule_.empty()) return;
  const TimePoint earliest = schedule_.begin()->first;
  if (armed_for_ && *armed_for_ <= earliest) return;

  const Duration time = earliest.time_since_epoch();
  kernel_time_ = {time / 1s, (time % 1s) / 1ns};
  Operation* const self = this;
  if (armed_for_) {
    // If the timeout fires first the update fails, harmlessly: the next turn arms a new one.
    ring_.queue(nullptr, [&](io_uring_sqe* entry) {
      io_uring_prep_timeout_update(entry, &kernel_time_, reinterpret_cast<std::uintptr_t>(self),
                                   IORING_TIMEOUT_ABS);
    });
  } else {
    ring_.queue(self, [&](io_uring_sqe* entry) {
      io_uring_prep_timeout(entry, &kernel_time_, 0, IORING_TIMEOUT_ABS);
    });
  }
  armed_for_ = earliest;
}

void Timers::complete(const Completion& /*completion*/) {
  armed_for_.reset();
  run_up_to_ = Clock::now();
  while (!schedule_.empty() && schedule_.begin()->first <= run_up_to_) {
    Entry due = std::move(schedule_.begin()->second);
    due.timer->cancel();
    due.task();  // may destroy its timer
  }
}

void Timer::at(TimePoint when, Task task) {
  cancel();
  // A task that sets a timer for a time already past must not keep the loop in complete().
  when = std::max(when, timers_.run_up_to_ + 1ns);
  entry_ = timers_.schedule_.emplace(when, Timers::Entry{this, std::move(task)});
}

void Timer::cancel() {
  if (entry_) timers_.schedule_.erase(*entry_);
  entry_.reset();
}

}  // namespace poollab
