// Any number of timers on one ring timeout, which is kept set to the earliest. Loop thread only.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "daemon/base/clock.hpp"
#include "daemon/ring/ring.hpp"

namespace poollab {

using Task = std::function<void()>;
class Timer;

class Timers final : Operation {
 public:
  explicit Timers(Ring& ring) : ring_(ring) {}
  void arm_for_earliest();

 private:
  friend Timer;
  struct Entry {
    Timer* timer;
    Task task;
  };
  using Schedule = std::multimap<TimePoint, Entry>;

  void complete(const Completion& completion) override;

  Ring& ring_;
  Schedule schedule_;
  std::optional<TimePoint> armed_for_;
  TimePoint run_up_to_;
  __kernel_timespec kernel_time_{};
};

// Runs a task once. Setting it again, or destroying it, cancels the task.
class Timer : Pinned {
 public:
  explicit Timer(Timers& timers) : timers_(timers) {}
  ~Timer() { cancel(); }

  void at(TimePoint when, Task task);
  void after(Duration delay, Task task) { at(Clock::now() + delay, std::move(task)); }
  void cancel();
  bool is_set() const { return entry_.has_value(); }

 private:
  Timers& timers_;
  std::optional<Timers::Schedule::iterator> entry_;
};

}  // namespace poollab
