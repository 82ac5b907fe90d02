// Every unfinished job, and the one path by which jobs end. Loop thread only.
//
// A job ends when its client is answered. It leaves the table when its worker lets go, which for a
// thread blocked in a call may be much later; whatever it produces in between is dropped.
#pragma once

#include <unordered_map>

#include "daemon/jobs/executor.hpp"
#include "daemon/ring/loop.hpp"

namespace poollab {

// Told of each thing that happens to a job, for the statistics and the trace.
class JobObserver {
 public:
  virtual void on_stint_over(const Job& job) = 0;
  virtual void on_ended(const Job& job, Outcome outcome) = 0;

 protected:
  ~JobObserver() = default;
};

enum class JobState : std::uint8_t { queued, running, parked, abandoned };
std::string_view name_of(JobState state);
JobState state_of(const Job& job);

class JobTable : Pinned {
 public:
  JobTable(Loop& loop, JobObserver& observer) : loop_(loop), observer_(observer) {}

  // Throws Refusal, before the listener hears anything, if the id is taken or the queue is full.
  void submit(JobOrder order, Executor& executor, std::unique_ptr<JobListener> listener);

  // Cancel, disconnect, deadline and shutdown. Returns the state that the job was in.
  JobState stop(Job& job, Outcome why);
  void stop_all(Outcome why);

  // The client has this much left to read; resumes a parked job when that is little.
  void note_backlog(Job& job, std::size_t unsent_bytes);

  // For executors.
  void deliver(Job& job, std::string_view output);
  void take_back(Job& job);

  // These two find only jobs that have not ended.
  Job* find(std::string_view id);
  Job* find(std::uint64_t serial);
  const std::list<Job>& all() const { return jobs_; }
  std::size_t unanswered() const { return unanswered_; }

 private:
  void lend(Job& job);
  void close_stint(Job& job);
  void end(Job& job, const Ending& ending);

  Loop& loop_;
  JobObserver& observer_;
  std::list<Job> jobs_;
  std::unordered_map<std::string_view, Job*> named_;
  std::uint64_t last_serial_ = 0;
  std::size_t unanswered_ = 0;
};

}  // namespace poollab
