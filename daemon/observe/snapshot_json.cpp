// /jobs and /stats.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "daemon/base/text.hpp"
#include "daemon/observe/snapshot.hpp"

namespace poollab {
namespace {

std::string pool_json(const PoolSnapshot& pool) {
  std::vector<std::string> totals;
  std::vector<std::string> members;
  totals.reserve(outcome_names.size());
  for (const std::string_view name : outcome_names) {
    totals.push_back(fmt::format(R"("{}": {})", name, pool.totals.by_outcome.at(totals.size())));
  }
  members.reserve(pool.info.workers.size());
  for (const WorkerInfo& worker : pool.info.workers) {
    members.push_back(fmt::format(R"({{"worker": {}, "pid": {}}})", worker.number, worker.pid));
  }
  return fmt::format(
      R"(    "{}": {{
      "kind": "{}", "size": {}, "max": {}, "workers": {},
      "busy": {}, "stuck": {}, "queued": {}, "parked": {},
      "oldest_wait_ms": {:.3f}, "oldest_run_ms": {:.3f},
      "totals": {{{}}},
      "members": [{}]
    }})",
      pool.name, pool.info.kind, pool.info.size, pool.info.most, members.size(), pool.busy,
      pool.info.stuck, pool.queued, pool.parked, to_ms(pool.oldest_wait), to_ms(pool.oldest_run),
      fmt::join(totals, ", "), fmt::join(members, ", "));
}

std::string job_json(const JobSnapshot& job) {
  return fmt::format(
      "\n"
      R"(  {{"id": {}, "kind": "{}", "path": {}, "pool": "{}", "state": "{}", "worker": {}, )"
      R"("age_ms": {:.3f}, "state_ms": {:.3f}}})",
      json_string(job.id), job.kind, job.path.empty() ? "null" : json_string(job.path), job.pool,
      name_of(job.state), job.worker == Job::no_worker ? "null" : std::to_string(job.worker),
      to_ms(job.age), to_ms(job.in_state));
}

template <class Item>
std::string join_json(const std::vector<Item>& items, std::string (*to_json)(const Item&),
                      std::string_view separator) {
  std::string text;
  for (const Item& item : items) text.append(text.empty() ? "" : separator).append(to_json(item));
  return text;
}

}  // namespace

std::string jobs_json(const Snapshot& snapshot) {
  return fmt::format("[{}{}]\n", join_json(snapshot.jobs, job_json, ","),
                     snapshot.jobs.empty() ? "" : "\n");
}

std::string stats_json(const Snapshot& snapshot) {
  return fmt::format(R"({{
  "pid": {}, "uptime_ms": {:.0f}, "connections": {},
  "loop": {{"lag_ms": {:.3f}, "worst_lag_ms": {:.3f}}},
  "pools": {{
{}
  }}
}}
)",
                     ::getpid(), to_ms(snapshot.uptime), snapshot.connections, to_ms(snapshot.lag),
                     to_ms(snapshot.worst_lag), join_json(snapshot.pools, pool_json, ",\n"));
}

}  // namespace poollab
