#include "daemon/executors/work_queue.hpp"

#include <algorithm>
#include <functional>
#include <mutex>

// Workers are woken after the mutex is released: a worker process's wake() calls next_for at once.
namespace poollab {

Assignment WorkQueue::next_for(Worker& worker) {
  const std::scoped_lock lock(mutex_);
  if (last_taker_ == &worker) last_taker_ = nullptr;
  if (staff_ > most_staff_) {
    --staff_;
    return {.leave = true};
  }
  if (jobs_.empty()) {
    fall_asleep(worker);
    return {};
  }
  Job& job = *jobs_.front();
  jobs_.pop_front();
  job.begin_stint(worker.number());
  last_taker_ = &worker;
  last_taken_at_ = job.started_at;
  return {&job};
}

// With the mutex held.
void WorkQueue::fall_asleep(Worker& worker) {
  sleepers_.insert(
      std::ranges::lower_bound(sleepers_, worker.number(), std::greater(), &Worker::number),
      &worker);
}

bool WorkQueue::push(std::span<Job* const> jobs, TimePoint now) {
  std::unique_lock lock(mutex_);
  jobs_.insert(jobs_.end(), jobs.begin(), jobs.end());
  if (jobs_.empty() || sleepers_.empty()) return false;
  if (last_taker_ != nullptr && now - last_taken_at_ < 10us) return true;

  Worker* const sleeper = sleepers_.back();
  sleepers_.pop_back();
  const bool left_over = jobs_.size() > 1 && !sleepers_.empty();
  lock.unlock();
  sleeper->wake();
  return left_over;
}

bool WorkQueue::wake_for_jobs_older_than(TimePoint time) {
  std::unique_lock lock(mutex_);
  if (jobs_.empty() || sleepers_.empty()) return false;
  if (jobs_.front()->queued_at > time) return true;

  const std::size_t count = std::min(jobs_.size(), sleepers_.size());
  const std::vector<Worker*> chosen(sleepers_.rbegin(),
                                    sleepers_.rbegin() + static_cast<std::ptrdiff_t>(count));
  sleepers_.resize(sleepers_.size() - count);
  lock.unlock();
  for (Worker* sleeper : chosen) sleeper->wake();
  return false;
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
  const std::scoped_lock lock(mutex_);
  ++staff_;
  if (worker.starts_ready()) fall_asleep(worker);
}

void WorkQueue::lose(Worker& worker) {
  const std::scoped_lock lock(mutex_);
  --staff_;
  std::erase(sleepers_, &worker);
}

std::size_t WorkQueue::staff() const {
  const std::scoped_lock lock(mutex_);
  return staff_;
}

void WorkQueue::limit_staff(std::size_t most) {
  std::unique_lock lock(mutex_);
  most_staff_ = most;
  const std::size_t surplus = std::min(staff_ - std::min(staff_, most), sleepers_.size());
  const auto kept = sleepers_.begin() + static_cast<std::ptrdiff_t>(surplus);
  const std::vector<Worker*> leavers(sleepers_.begin(), kept);
  sleepers_.erase(sleepers_.begin(), kept);
  lock.unlock();
  for (Worker* leaver : leavers) leaver->wake();
}

}  // namespace poollab
