// The daemon, put together from its settings: one loop, the executors, the job table and the
// routes. Loop thread only.
#pragma once

#include <map>

#include "daemon/http/parameters.hpp"
#include "daemon/observe/snapshot.hpp"
#include "daemon/ring/stop_signals.hpp"
#include "daemon/server/heap.hpp"
#include "daemon/server/settings.hpp"
#include "daemon/work/root.hpp"

namespace poollab {

enum class Method : bool { get, post };

class Server : Pinned {
 public:
  explicit Server(Settings settings);

  // Adds a route, or replaces one.
  void route(Method method, std::string path, Handler handler);

  // Serves until a stop signal has come and the jobs are done, or their grace is over.
  void run();
  // Whether a worker still holds a job, so that destroying the server would wait for it.
  bool has_busy_workers() const { return !jobs_.all().empty(); }

  const Settings& settings() const { return settings_; }
  const Address& address() const { return http_.address(); }
  const Root& root() const { return root_; }
  MemoryBudget& solver_memory() { return solver_memory_; }
  JobTable& jobs() { return jobs_; }

  // Where blocking calls and computations run. With --pools shared they are the same.
  Executor& io() { return *executors_.front(); }
  Executor& cpu() { return *executors_.back(); }
  Executor& executor_named(std::string_view name);

  void note_loop_request(std::string_view name) { recorder_.on_loop_request(name, loop_.now()); }
  Snapshot snapshot() const { return {executors_, jobs_, recorder_, http_.connection_count()}; }
  Trace trace() const { return recorder_.trace(executors_, jobs_); }

 private:
  struct Route {
    Method method;
    Handler handler;
  };
  enum class Phase : std::uint8_t { serving, draining, flushing, over };

  void make_executors();
  void dispatch(const Request& request, Connection& connection);
  void advance_shutdown();

  Settings settings_;
  Root root_;
  MemoryBudget solver_memory_;
  Loop loop_;
  StopSignals signals_;
  HeapKeeper heap_{loop_};
  Recorder recorder_;
  JobTable jobs_{loop_, recorder_};
  std::map<std::string, Route, std::less<>> routes_;
  HttpServer http_;
  std::vector<std::unique_ptr<Executor>> executors_;
  Phase phase_ = Phase::serving;
  Timer shutdown_{loop_.timers()};
};

}  // namespace poollab
