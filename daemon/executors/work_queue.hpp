// The part of a pool that its workers share with the loop: waiting jobs and idle workers, under
// one mutex. Any thread may call anything here.
#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "daemon/executors/worker.hpp"
#include "daemon/jobs/job.hpp"

namespace poollab {

// A job; or with none, whether to sleep or to leave the pool.
struct Assignment {
  Job* job = nullptr;
  bool leave = false;
};

class WorkQueue : Pinned {
 public:
  void push(Job& job);
  // False if a worker has taken it.
  bool remove(Job& job);
  // The oldest waiting job, if any, taken out of the queue.
  Job* pop();

  // A free worker asks what to do next. If it is to sleep, it is woken when that changes.
  Assignment next_for(Worker& worker);

  void join(Worker& worker);
  // A worker that did not get `leave` is gone all the same.
  void lose(Worker& worker);
  std::size_t staff() const;
  // Workers beyond this many leave, each when it is next free.
  void limit_staff(std::size_t most);

 private:
  void wake_if_needed(std::unique_lock<std::mutex>& lock);
  void fall_asleep(Worker& worker);

  mutable std::mutex mutex_;  // guards all below
  std::deque<Job*> jobs_;
  std::vector<Worker*> sleepers_;  // the lowest number last
  Worker* waking_ = nullptr;       // woken, and yet to ask for a job
  std::size_t staff_ = 0;
  std::size_t most_staff_ = 0;
};

}  // namespace poollab
