#include "daemon/observe/snapshot.hpp"

#include <algorithm>

namespace poollab {

Snapshot::Snapshot(Executors executors, const JobTable& table, const Recorder& recorder,
                   std::size_t open_connections)
    : connections(open_connections),
      uptime(Clock::now() - recorder.started_at()),
      lag(recorder.recent_lag(Clock::now())),
      worst_lag(recorder.worst_lag()) {
  for (const auto& executor : executors) {
    pools.push_back({executor->name(), executor->info(), recorder.totals(*executor)});
  }
  for (const Job& job : table.all()) {
    PoolSnapshot& pool = *std::ranges::find(pools, job.executor.name(), &PoolSnapshot::name);
    const JobState state = state_of(job);
    const int worker = state == JobState::queued ? Job::no_worker : job.worker.load();
    TimePoint since = worker == Job::no_worker ? job.queued_at : job.started_at;
    if (job.parked) since = job.stopped_at;
    const TimePoint now = Clock::now();
    jobs.push_back({job.id(), job.order.kind, job.order.path, pool.name, state, worker,
                    now - job.arrived_at, now - since});
    if (job.parked) {
      ++pool.parked;
    } else if (worker == Job::no_worker) {
      ++pool.queued;
      pool.oldest_wait = std::max(pool.oldest_wait, now - since);
    } else {
      ++pool.busy;
      pool.oldest_run = std::max(pool.oldest_run, now - since);
    }
  }
}

}  // namespace poollab
