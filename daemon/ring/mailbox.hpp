// How other threads reach the loop. Any thread may post; the rest is for the loop thread.
#pragma once

#include <atomic>
#include <vector>

#include "daemon/base/brief_mutex.hpp"
#include "daemon/base/fd.hpp"
#include "daemon/ring/timer.hpp"

namespace poollab {

class Mailbox final : Operation {
 public:
  explicit Mailbox(Ring& ring);

  // Tasks from one thread run in the order posted.
  void post(Task task);

  bool has_mail() const { return has_mail_.load(); }
  // Sleeps in the ring until there is mail or a completion.
  void sleep();
  void deliver();

 private:
  void listen();
  void complete(const Completion& completion) override;

  Ring& ring_;
  Fd doorbell_;  // an eventfd, rung only when the loop is asleep
  std::vector<Task> delivering_;
  std::atomic<bool> asleep_ = false;
  std::atomic<bool> has_mail_ = false;
  BriefMutex mutex_;
  std::vector<Task> mail_;  // guarded by mutex_
};

}  // namespace poollab
