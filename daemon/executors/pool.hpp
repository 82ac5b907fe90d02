// A queue and some workers, threads or processes alike. This is the loop thread's half: how many
// workers there should be, and what to do about one that will not stop. WorkQueue is the half
// that they share.
#pragma once

#include <functional>
#include <map>

#include "daemon/executors/work_queue.hpp"
#include "daemon/jobs/job_table.hpp"

namespace poollab {

class Pool;

struct WorkerKind {
  std::string_view name;
  bool on_demand;  // started when a job needs one, and all retired when idle
  std::function<std::unique_ptr<Worker>(Pool&, int number)> make;
};

struct PoolLimits {
  std::size_t size = 4;
  std::size_t grow_to = 0;
  std::size_t queue = 4096;
  std::size_t stuck = 64;
  Duration idle = 10s;
};

class Pool final : public Executor {
 public:
  // A worker that has not let go of a stopped job after this long is stuck.
  static constexpr Duration patience = 100ms;

  Pool(Loop& loop, std::string name, WorkerKind kind, PoolLimits limits);
  // Waits for every thread to finish what it is doing.
  ~Pool() override;

  ExecutorInfo info() const override;
  void resize(std::size_t size) override;
  bool is_full(const Job& job) const override;
  void borrow(Job& job) override;
  bool recall(Job& job) override;
  void returned(Job& job) override;

  // For workers, from any thread.
  Loop& loop() const { return loop_; }
  WorkQueue& queue() { return queue_; }

  // For workers, on the loop thread. Destroys the worker.
  void on_worker_gone(Worker& worker);
  // With no worker to be had, waiting jobs fail rather than wait for ever.
  void fail_waiting_jobs(const Refusal& cause);

 private:
  struct Overstay {
    explicit Overstay(Timers& timers) : timer(timers) {}
    Timer timer;
    bool stuck = false;
  };

  std::size_t written_off() const { return std::min(stuck_, limits_.stuck); }
  std::size_t capacity() const { return std::max(limits_.size, limits_.grow_to) + written_off(); }
  std::size_t wanted_for(std::size_t jobs) const;
  void hand_over_arrivals();
  void wake_helpers_soon();
  void hire_up_to(std::size_t wanted);
  void keep_staffed();
  void limit_staff(std::size_t most);
  void retire_idle_workers_later();
  void lose_patience(Job& job);

  Loop& loop_;
  WorkerKind kind_;
  PoolLimits limits_;
  WorkQueue queue_;
  std::map<int, std::unique_ptr<Worker>> workers_;
  std::vector<Tenure> tenures_;
  std::map<const Job*, Overstay> overstays_;  // stopped jobs that are still on a worker
  std::size_t staff_limit_ = 0;
  std::size_t borrowed_ = 0;
  std::size_t most_borrowed_lately_ = 0;
  std::size_t stuck_ = 0;
  std::vector<Job*> arrivals_;  // of this turn
  Timer helpers_{loop_.timers()};
  Timer retirement_{loop_.timers()};
  Timer hiring_failure_{loop_.timers()};
};

}  // namespace poollab
