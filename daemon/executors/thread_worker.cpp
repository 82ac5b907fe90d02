#include "daemon/executors/thread_worker.hpp"

#include <fmt/format.h>
#include <semaphore.h>

#include <thread>

#include "daemon/base/spin.hpp"
#include "daemon/executors/priority.hpp"
#include "daemon/executors/run_steps.hpp"

namespace poollab {
namespace {

class ThreadWorker final : public Worker {
 public:
  ThreadWorker(Pool& pool, int number, Load load) : Worker(number), pool_(pool) {
    ::sem_init(&wake_up_, 0, 0);
    thread_ = std::thread([this, load] { live(load); });
  }

  ~ThreadWorker() override {
    thread_.join();
    ::sem_destroy(&wake_up_);
  }

  pid_t pid() const override { return ::getpid(); }
  bool starts_ready() const override { return true; }
  void wake() override { ::sem_post(&wake_up_); }

 private:
  void live(Load load) {
    const std::string name = fmt::format("{}-{}", pool_.name(), number());
    ::pthread_setname_np(::pthread_self(), name.c_str());
    if (load == Load::computing) give_way_to_the_loop();

    sleep();
    Job* finished = nullptr;
    for (;;) {
      // Asking before reporting means that the loop finds this worker free for what comes next.
      const Assignment next = pool_.queue().next_for(*this);
      const bool was_working = finished != nullptr;
      if (was_working) pool_.loop().post([finished] { finished->table.take_back(*finished); });
      finished = next.job;
      if (next.leave) break;
      if (next.job != nullptr) {
        run(*next.job);  // until this returns, the worker is no use to any other job
      } else if (!was_working || !spin_briefly([this] { return ::sem_trywait(&wake_up_) == 0; })) {
        sleep();
      }
    }
    pool_.loop().post([this] { pool_.on_worker_gone(*this); });
  }

  void sleep() {
    while (::sem_wait(&wake_up_) != 0) {
    }
  }

  void run(Job& job) {
    Loop& loop = pool_.loop();
    const auto emit = [&](std::string bytes) {
      loop.post([&job, output = std::move(bytes)] { job.table.deliver(job, output); });
    };
    run_stint(job, emit, [] { return true; });
  }

  Pool& pool_;
  sem_t wake_up_{};
  std::thread thread_;
};

}  // namespace

WorkerKind thread_workers(Load load) {
  return {"threads", false, [load](Pool& pool, int number) {
            return std::make_unique<ThreadWorker>(pool, number, load);
          }};
}

}  // namespace poollab
