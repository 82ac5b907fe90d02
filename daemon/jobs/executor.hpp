// Somewhere for jobs to run. An executor borrows a job, passes its output to JobTable::deliver,
// and gives it back with JobTable::take_back. These calls are all on the loop thread.
#pragma once

#include <sys/types.h>

#include <vector>

#include "daemon/jobs/job.hpp"

namespace poollab {

struct WorkerInfo {
  int number;
  pid_t pid;
};

// A worker's time on the staff, for the trace.
struct Tenure {
  TimePoint from;
  std::optional<TimePoint> until;
};

struct ExecutorInfo {
  std::string_view kind;  // "threads", "processes" or "loop"
  std::size_t size = 0;
  std::size_t most = 0;
  std::size_t stuck = 0;
  std::vector<WorkerInfo> workers = {};
  std::vector<Tenure> tenures = {};  // by worker number
};

class Executor : Pinned {
 public:
  explicit Executor(std::string name) : name_(std::move(name)) {}
  virtual ~Executor() = default;

  const std::string& name() const { return name_; }
  virtual ExecutorInfo info() const = 0;
  // Throws Refusal if it cannot.
  virtual void resize(std::size_t size) = 0;

  // Whether a new job would pass the queue limit. A parked job is always taken back.
  virtual bool is_full(const Job& job) const = 0;
  // Never gives the job back before it returns.
  virtual void borrow(Job& job) = 0;
  // The job has been asked to stop. True if it was only waiting, and is hereby given back.
  virtual bool recall(Job& job) = 0;
  // The table has the job again, by either way.
  virtual void returned(Job& job) = 0;

 private:
  std::string name_;
};

}  // namespace poollab
