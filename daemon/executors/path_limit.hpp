// A gate in front of a pool: one directory may hold only so many workers. Its other jobs wait
// here, in a queue of their own, where they are in nobody's way. Loop thread only.
#pragma once

#include <deque>
#include <map>

#include "daemon/jobs/executor.hpp"

namespace poollab {

class PathLimit final : public Executor {
 public:
  PathLimit(std::unique_ptr<Executor> pool, std::size_t per_path, std::size_t queue_limit)
      : Executor(pool->name()),
        pool_(std::move(pool)),
        per_path_(per_path),
        queue_limit_(queue_limit) {}

  ExecutorInfo info() const override { return pool_->info(); }
  void resize(std::size_t size) override { pool_->resize(size); }
  bool is_full(const Job& job) const override;
  void borrow(Job& job) override;
  bool recall(Job& job) override;
  void returned(Job& job) override;

 private:
  struct Lane {
    std::size_t admitted = 0;
    std::deque<Job*> held;
  };

  std::unique_ptr<Executor> pool_;
  std::size_t per_path_;
  std::size_t queue_limit_;
  std::map<std::string, Lane> lanes_;
  std::size_t held_ = 0;
  const Job* withdrawn_ = nullptr;  // recalled without ever reaching the pool
};

}  // namespace poollab
