// The daemon at one instant, and its three renderings. Counters say what has finished; a hung job
// never finishes, so the ages of unfinished jobs are here too.
#pragma once

#include "daemon/observe/recorder.hpp"

namespace poollab {

struct JobSnapshot {
  std::string id;
  std::string_view kind;
  std::string path;
  std::string pool;
  JobState state = JobState::queued;
  int worker = Job::no_worker;
  Duration age{};
  Duration in_state{};
};

struct PoolSnapshot {
  std::string name;
  ExecutorInfo info;
  Totals totals;
  std::size_t busy = 0;
  std::size_t queued = 0;
  std::size_t parked = 0;
  Duration oldest_wait{};
  Duration oldest_run{};
};

struct Snapshot {
  Snapshot(Executors executors, const JobTable& table, const Recorder& recorder,
           std::size_t open_connections);

  std::vector<JobSnapshot> jobs;
  std::vector<PoolSnapshot> pools;
  std::size_t connections;
  Duration uptime;
  Duration lag;
  Duration worst_lag;
};

std::string jobs_json(const Snapshot& snapshot);
std::string stats_json(const Snapshot& snapshot);
std::string prometheus_text(const Snapshot& snapshot);

}  // namespace poollab
