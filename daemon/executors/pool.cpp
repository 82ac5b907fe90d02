#include "daemon/executors/pool.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace poollab {

Pool::Pool(Loop& loop, std::string name, WorkerKind kind, PoolLimits limits)
    : Executor(std::move(name)), loop_(loop), kind_(std::move(kind)), limits_(limits) {
  try {
    hire_up_to(wanted_for(0));
  } catch (...) {
    limit_staff(0);
    throw;
  }
}

Pool::~Pool() {
  limit_staff(0);
  workers_.clear();
}

// Jobs

bool Pool::is_full(const Job& /*job*/) const {
  return borrowed_ >= capacity() + limits_.queue;
}

void Pool::borrow(Job& job) {
  most_borrowed_lately_ = std::max(most_borrowed_lately_, ++borrowed_);
  if (arrivals_.empty()) loop_.before_io([this] { hand_over_arrivals(); });
  arrivals_.push_back(&job);
}

// All the jobs of one turn go over together, under one lock.
void Pool::hand_over_arrivals() {
  if (queue_.push(arrivals_, loop_.now())) wake_helpers_soon();
  arrivals_.clear();
  if (wanted_for(borrowed_) > staff_limit_) keep_staffed();
  loop_.expect_post();
}

// If jobs are still waiting in a moment, the workers that are awake have long ones.
void Pool::wake_helpers_soon() {
  constexpr Duration moment = 100us;
  if (helpers_.is_set()) return;
  helpers_.at(loop_.now() + moment, [this, moment] {
    if (queue_.wake_for_jobs_older_than(loop_.now() - moment)) wake_helpers_soon();
  });
}

bool Pool::recall(Job& job) {
  if (std::erase(arrivals_, &job) > 0 || queue_.remove(job)) return true;
  if (const auto worker = workers_.find(job.worker); worker != workers_.end()) {
    worker->second->interrupt();
    Overstay& overstay = overstays_.try_emplace(&job, loop_.timers()).first->second;
    overstay.timer.after(patience, [this, &job] { lose_patience(job); });
  }
  return false;
}

// A process can be killed. A thread can only be written off: it no longer counts against the
// pool's size, so another is started.
void Pool::lose_patience(Job& job) {
  if (workers_.at(job.worker)->kill()) return;
  overstays_.at(&job).stuck = true;
  ++stuck_;
  keep_staffed();
}

void Pool::returned(Job& job) {
  --borrowed_;
  if (overstays_.empty()) return;
  const auto overstay = overstays_.extract(&job);
  if (!overstay || !overstay.mapped().stuck) return;
  --stuck_;
  limit_staff(std::min(staff_limit_, capacity()));
  retire_idle_workers_later();
}

void Pool::fail_waiting_jobs(const Refusal& cause) {
  while (Job* job = queue_.pop()) {
    job->result.failure = cause;
    job->table.take_back(*job);
  }
}

// Staff

std::size_t Pool::wanted_for(std::size_t jobs) const {
  return std::clamp(jobs, (kind_.on_demand ? 0 : limits_.size) + written_off(), capacity());
}

void Pool::limit_staff(std::size_t most) {
  staff_limit_ = most;
  queue_.limit_staff(most);
}

void Pool::hire_up_to(std::size_t wanted) {
  limit_staff(std::max(staff_limit_, wanted));
  while (queue_.staff() < wanted) {
    int number = 0;
    while (workers_.contains(number)) ++number;
    try {
      workers_.emplace(number, kind_.make(*this, number));
    } catch (const std::system_error& error) {
      limit_staff(queue_.staff());
      throw Refusal(Status::unavailable, fmt::format("cannot start worker {} of the {} pool: {}",
                                                     number, name(), error.what()));
    }
    if (std::cmp_equal(number, tenures_.size())) tenures_.push_back({loop_.now(), {}});
    tenures_[static_cast<std::size_t>(number)].until.reset();
    queue_.join(*workers_.at(number));
  }
  queue_.wake_for_jobs_older_than(TimePoint::max());
}

// If the system has no thread to give, the pool carries on with those that it has.
void Pool::keep_staffed() {
  try {
    hire_up_to(wanted_for(borrowed_));
  } catch (const Refusal& cause) {
    hiring_failure_.after(0ms, [this, cause] {
      if (queue_.staff() <= stuck_) fail_waiting_jobs(cause);
    });
    wake_helpers_soon();
  }
  retire_idle_workers_later();
}

// Keeps as many workers as were needed at once during a whole idle period.
void Pool::retire_idle_workers_later() {
  if (retirement_.is_set() || staff_limit_ <= wanted_for(0)) return;
  most_borrowed_lately_ = borrowed_;
  retirement_.after(limits_.idle, [this] {
    limit_staff(std::min(staff_limit_, wanted_for(most_borrowed_lately_)));
    retire_idle_workers_later();
  });
}

void Pool::resize(std::size_t size) {
  const std::size_t old_size = std::exchange(limits_.size, size);
  try {
    hire_up_to(wanted_for(borrowed_));
  } catch (const Refusal&) {
    limits_.size = old_size;
    limit_staff(std::min(staff_limit_, wanted_for(borrowed_)));
    throw;
  }
  limit_staff(wanted_for(borrowed_));
  retire_idle_workers_later();
}

void Pool::on_worker_gone(Worker& worker) {
  tenures_[static_cast<std::size_t>(worker.number())].until = loop_.now();
  workers_.erase(worker.number());
  // Whatever left the pool short, it is refilled when there is a job for it.
  limit_staff(std::min(staff_limit_, queue_.staff()));
  keep_staffed();
}

ExecutorInfo Pool::info() const {
  ExecutorInfo info{kind_.name, limits_.size, std::max(limits_.size, limits_.grow_to), stuck_};
  for (const auto& [number, worker] : workers_) info.workers.push_back({number, worker->pid()});
  info.tenures = tenures_;
  return info;
}

}  // namespace poollab
