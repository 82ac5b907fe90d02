// The event loop. A turn waits for I/O, handles it, then runs the tasks that were put off.
// Only post() may be called from another thread.
#pragma once

#include <deque>

#include "daemon/ring/mailbox.hpp"
#include "daemon/ring/ring.hpp"
#include "daemon/ring/timer.hpp"

namespace poollab {

class Loop : Pinned {
 public:
  Ring& ring() { return ring_; }
  Timers& timers() { return timers_; }

  // When this turn began. Cheaper than asking the clock.
  TimePoint now() const { return now_; }

  void post(Task task) { mailbox_.post(std::move(task)); }
  // A hint that another thread will post within microseconds.
  void expect_post() { expecting_post_ = true; }

  // Runs after the next look at I/O, like Node's setImmediate.
  void after_io(Task task) { immediates_.push_back(std::move(task)); }
  // Runs before the next look at I/O, like process.nextTick: a chain of these starves I/O.
  void before_io(Task task) { microtasks_.push_back(std::move(task)); }

  void turn();

  template <class Condition>
  void run_until(Condition done) {
    while (!done()) turn();
  }

 private:
  void wait_for_news();

  Ring ring_;
  Timers timers_{ring_};
  Mailbox mailbox_{ring_};
  std::deque<Task> immediates_;
  std::deque<Task> microtasks_;
  TimePoint now_ = Clock::now();
  bool expecting_post_ = false;
};

}  // namespace poollab
