#include "daemon/executors/work_queue.hpp"

#include <algorithm>
#include <functional>

namespace poollab {

// Only one worker is on its way at a time; it wakes the next if jobs remain. A burst of short jobs
// then costs one wake-up, not one each.
void WorkQueue::wake_if_needed(std::unique_lock<std::mutex>& lock) {
  if (jobs_.empty() || sleepers_.empty() || waking_ != nullptr) return;
  Worker* const sleeper = waking_ = sleepers_.back();
  sleepers_.pop_back();
  lock.unlock();  // a worker process is woken by a direct call to next_for
  sleeper->wake();
}

// With the mutex held.
void WorkQueue::fall_asleep(Worker& worker) {
  sleepers_.insert(
      std::ranges::lower_bound(sleepers_, worker.number(), std::greater(), &Worker::number),
      &worker);
}

void WorkQueue::push(Job& job) {
  std::unique_lock lock(mutex_);
  jobs_.push_back(&job);
  wake_if_needed(lock);
}

Assignment WorkQueue::next_for(Worker& worker) {
  std::unique_lock lock(mutex_);
  if (waking_ == &worker) waking_ = nullptr;
  Assignment assignment;
  if (staff_ > most_staff_) {
    --staff_;
    assignment.leave = true;
  } else if (jobs_.empty()) {
    fall_asleep(worker);
  } else {
    assignment.job = jobs_.front();
    jobs_.pop_front();
    assignment.job->begin_stint(worker.number());
  }
  wake_if_needed(lock);
  return assignment;
}

bool WorkQueue::remove(Job& job) {
  const std::scoped_lock lock(mutex_);
  if (job.worker != Job::no_worker) return false;
  const auto found = std::ranges::find(jobs_, &job);
  if (found == jobs_.end()) return false;
  jobs_.erase(found);
  return true;
}

Job* WorkQueue::pop() {
  const std::scoped_lock lock(mutex_);
  if (jobs_.empty()) return nullptr;
  Job* const job = jobs_.front();
  jobs_.pop_front();
  return job;
}

void WorkQueue::join(Worker& worker) {
  std::unique_lock lock(mutex_);
  ++staff_;
  if (worker.starts_ready()) fall_asleep(worker);
  wake_if_needed(lock);
}

void WorkQueue::lose(Worker& worker) {
  std::unique_lock lock(mutex_);
  --staff_;
  std::erase(sleepers_, &worker);
  if (waking_ == &worker) waking_ = nullptr;
  wake_if_needed(lock);
}

std::size_t WorkQueue::staff() const {
  const std::scoped_lock lock(mutex_);
  return staff_;
}

void WorkQueue::limit_staff(std::size_t most) {
  std::unique_lock lock(mutex_);
  most_staff_ = most;
  const auto surplus = std::min(staff_ - std::min(staff_, most), sleepers_.size());
  const auto kept = sleepers_.begin() + static_cast<std::ptrdiff_t>(surplus);
  const std::vector<Worker*> leavers(sleepers_.begin(), kept);
  sleepers_.erase(sleepers_.begin(), kept);
  lock.unlock();
  for (Worker* leaver : leavers) leaver->wake();
}

}  // namespace poollab
