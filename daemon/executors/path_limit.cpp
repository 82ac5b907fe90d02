#include "daemon/executors/path_limit.hpp"

#include <algorithm>

namespace poollab {

bool PathLimit::is_full(const Job& job) const {
  const auto lane = lanes_.find(job.order.path);
  const bool would_be_held = lane != lanes_.end() && lane->second.admitted >= per_path_;
  return would_be_held ? held_ >= queue_limit_ : pool_->is_full(job);
}

void PathLimit::borrow(Job& job) {
  if (!job.order.path.empty()) {
    Lane& lane = lanes_[job.order.path];
    if (lane.admitted >= per_path_) {
      lane.held.push_back(&job);
      ++held_;
      return;
    }
    ++lane.admitted;
  }
  pool_->borrow(job);
}

bool PathLimit::recall(Job& job) {
  const auto lane = lanes_.find(job.order.path);
  if (lane == lanes_.end() || std::erase(lane->second.held, &job) == 0) return pool_->recall(job);
  --held_;
  withdrawn_ = &job;
  return true;
}

// A place is freed only here, when the worker has let go. A timeout alone frees nothing, or a dead
// directory would collect workers one deadline at a time.
void PathLimit::returned(Job& job) {
  if (withdrawn_ == &job) {
    withdrawn_ = nullptr;
    return;
  }
  pool_->returned(job);
  const auto lane = lanes_.find(job.order.path);
  if (lane == lanes_.end()) return;
  auto& [admitted, held] = lane->second;
  if (!held.empty()) {
    pool_->borrow(*held.front());
    held.pop_front();
    --held_;
  } else if (--admitted == 0) {
    lanes_.erase(lane);
  }
}

}  // namespace poollab
