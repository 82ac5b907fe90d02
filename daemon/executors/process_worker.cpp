#include "daemon/executors/process_worker.hpp"

#include <fmt/format.h>

#include <csignal>

#include "daemon/base/child.hpp"
#include "daemon/executors/frames.hpp"
#include "daemon/executors/worker_main.hpp"
#include "daemon/ring/stream.hpp"
#include "daemon/ring/watch.hpp"

namespace poollab {
namespace {

class ProcessWorker final : public Worker, Stream {
 public:
  ProcessWorker(Pool& pool, int number, Fd socket, std::unique_ptr<Child> child)
      : Worker(number),
        Stream(pool.loop(), std::move(socket)),
        pool_(pool),
        child_(std::move(child)) {}

  pid_t pid() const override { return child_->pid(); }
  bool starts_ready() const override { return false; }
  void wake() override { take_next_job(); }
  void interrupt() override { send({FrameType::pause}); }

  bool kill() override {
    close();
    return true;
  }

 private:
  void send(const Frame& frame) {
    append_frame(output(), frame);
    flush();
  }

  void take_next_job() {
    if (is_closing()) return;
    const Assignment next = pool_.queue().next_for(*this);
    left_ = next.leave;
    if (left_) close();
    job_ = next.job;
    if (job_ == nullptr) return;
    try {
      job_->work().reserve_memory();
      send({FrameType::run, job_->checkpoint.empty() ? job_->work().save() : job_->checkpoint});
    } catch (const Refusal& refusal) {
      // The worker sends this back, so that the job ends in the usual way and in a later turn.
      send({FrameType::failed, refusal.what(), refusal.status()});
    }
  }

  void on_data(std::string_view bytes) override {
    reader_.add(bytes);
    while (const auto frame = reader_.next()) {
      if (frame->type == FrameType::output) {
        pass_on(frame->payload);
        continue;
      }
      ready_ = true;
      if (frame->type == FrameType::paused) job_->checkpoint = frame->payload;
      if (frame->type == FrameType::finished)
        job_->result = {true, std::string(frame->payload), {}};
      if (frame->type == FrameType::failed) {
        job_->result.failure.emplace(frame->status, std::string(frame->payload));
      }
      give_back_job();
      take_next_job();
    }
  }

  void pass_on(std::string_view bytes) {
    job_->produced_bytes += bytes.size();
    job_->table.deliver(*job_, bytes);
    if (job_->is_ahead_of_client()) interrupt();
  }

  void give_back_job() {
    Job* const job = std::exchange(job_, nullptr);
    if (job == nullptr) return;
    job->stopped_at = Clock::now();
    job->table.take_back(*job);
  }

  // Retired, killed or crashed: all come here, once everything that it wrote has been read.
  void on_closed() override {
    if (!left_) pool_.queue().lose(*this);
    child_->send(SIGKILL);
    exit_.when_readable(loop(), child_->exit_fd(), [this] { bury(); });
  }

  void bury() {
    const Refusal death(Status::internal_error,
                        fmt::format("the worker process {}", child_->wait().text()));
    if (job_ != nullptr) job_->result.failure = death;
    give_back_job();
    // If workers die at birth, starting more of them for the same jobs would never end.
    if (!ready_ && pool_.queue().staff() == 0) pool_.fail_waiting_jobs(death);
    pool_.on_worker_gone(*this);
  }

  Pool& pool_;
  std::unique_ptr<Child> child_;
  FrameReader reader_;
  Watch exit_;
  Job* job_ = nullptr;
  bool ready_ = false;
  bool left_ = false;
};

// The daemon runs its own program afresh. fork alone would copy locks that other threads hold.
std::unique_ptr<Worker> spawn(Pool& pool, int number) {
  SocketPair ends;
  auto child = std::make_unique<Child>(Launch{.command = {"poollabd", std::string(worker_flag)},
                                              .executable = "/proc/self/exe",
                                              .input = ends.theirs.get()});
  return std::make_unique<ProcessWorker>(pool, number, std::move(ends.ours), std::move(child));
}

}  // namespace

WorkerKind process_workers() {
  return {"processes", true, spawn};
}

}  // namespace poollab
