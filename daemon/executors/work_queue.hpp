// The part of a pool that its workers share with the loop: waiting jobs and sleeping workers, under
// one mutex. Workers call next_for; the rest is for the loop thread.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "daemon/base/brief_mutex.hpp"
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
  // A free worker asks what to do next.
  Assignment next_for(Worker& worker);

  // Waking a thread costs more than a short job does. So push() wakes at most one, and none if a
  // worker has only just taken a job and may be back at once. If either of these returns true,
  // jobs and sleepers are both left over: call wake_for_jobs_older_than() again soon.
  bool push(std::span<Job* const> jobs, TimePoint now);
  bool wake_for_jobs_older_than(TimePoint time);

  // False if a worker has taken it.
  bool remove(Job& job);
  // The oldest waiting job, if any, taken out of the queue.
  Job* pop();

  void join(Worker& worker);
  // A worker that did not get `leave` is gone all the same.
  void lose(Worker& worker);
  std::size_t staff() const;
  // Workers beyond this many leave, each when it is next free.
  void limit_staff(std::size_t most);

 private:
  void fall_asleep(Worker& worker);

  mutable BriefMutex mutex_;  // guards all below
  std::deque<Job*> jobs_;
  std::vector<Worker*> sleepers_;  // the lowest number last
  std::size_t staff_ = 0;
  std::size_t most_staff_ = 0;
  const Worker* last_taker_ = nullptr;  // while it still has that job
  TimePoint last_taken_at_;
};

}  // namespace poollab
