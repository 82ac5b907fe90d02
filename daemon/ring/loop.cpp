#include "daemon/ring/loop.hpp"

#include "daemon/base/spin.hpp"

namespace poollab {
namespace {

void run_first(std::deque<Task>& tasks) {
  const Task task = std::move(tasks.front());
  tasks.pop_front();
  task();
}

}  // namespace

void Loop::turn() {
  timers_.arm_for_earliest();
  wait_for_news();
  now_ = Clock::now();

  ring_.handle_completions();
  mailbox_.deliver();
  // One immediate a turn, so that I/O waits for one step however many jobs are interleaved.
  if (!immediates_.empty()) run_first(immediates_);
  // Every microtask, and those that they add.
  while (!microtasks_.empty()) run_first(microtasks_);
}

// Everything queued during the last turn goes to the kernel here, in one system call.
void Loop::wait_for_news() {
  const auto has_news = [this] { return mailbox_.has_mail() || ring_.has_news(); };
  const bool has_tasks = !immediates_.empty() || !microtasks_.empty();
  if (std::exchange(expecting_post_, false) && !has_tasks) {
    ring_.submit();
    spin_briefly(has_news);
  }
  if (has_tasks) {
    ring_.submit();
  } else {
    mailbox_.sleep();
  }
}

}  // namespace poollab
