#include "daemon/server/server.hpp"

#include <fmt/format.h>

#include "daemon/base/text.hpp"
#include "daemon/executors/loop_executor.hpp"
#include "daemon/executors/path_limit.hpp"
#include "daemon/executors/process_worker.hpp"
#include "daemon/executors/thread_worker.hpp"

namespace poollab {

Server::Server(Settings settings)
    : settings_(std::move(settings)),
      root_(settings_.root),
      solver_memory_(settings_.solver_memory_bytes),
      signals_(loop_, [this] { advance_shutdown(); }),
      http_(loop_, settings_.listen, settings_.connections,
            [this](const Request& request, Connection& connection) {
              dispatch(request, connection);
            }) {
  make_executors();
}

void Server::make_executors() {
  const bool shared = settings_.pools == Pools::shared;
  std::unique_ptr<Executor> first = std::make_unique<Pool>(
      loop_, shared ? "shared" : "io", thread_workers(shared ? Load::computing : Load::blocking),
      settings_.pool);
  if (settings_.per_path_limit) {
    first = std::make_unique<PathLimit>(std::move(first), *settings_.per_path_limit,
                                        settings_.pool.queue);
  }
  executors_.push_back(std::move(first));
  if (shared) return;

  const auto add_pool = [this](WorkerKind kind) {
    PoolLimits limits = settings_.pool;
    if (settings_.cpu_pool_size) {
      limits.size = *settings_.cpu_pool_size;
      limits.grow_to = 0;
    }
    executors_.push_back(std::make_unique<Pool>(loop_, "cpu", std::move(kind), limits));
  };
  const auto add_loop = [this](LoopExecutor::Yield yield) {
    executors_.push_back(std::make_unique<LoopExecutor>(loop_, yield, settings_.pool.queue,
                                                        [this] { return signals_.arrived(); }));
  };
  switch (settings_.cpu_mode) {
    case CpuMode::in_line: add_loop(LoopExecutor::Yield::never); break;
    case CpuMode::interleave: add_loop(LoopExecutor::Yield::to_io); break;
    case CpuMode::microtask: add_loop(LoopExecutor::Yield::to_itself); break;
    case CpuMode::threads: add_pool(thread_workers(Load::computing)); break;
    case CpuMode::processes: add_pool(process_workers()); break;
  }
}

Executor& Server::executor_named(std::string_view name) {
  for (const auto& executor : executors_) {
    if (executor->name() == name) return *executor;
  }
  const std::string names = &io() == &cpu() ? io().name() : io().name() + " and " + cpu().name();
  throw Refusal(Status::not_found,
                fmt::format("no pool is named {}; there is {}", quote(name), names));
}

void Server::route(Method method, std::string path, Handler handler) {
  routes_.insert_or_assign(std::move(path), Route{method, std::move(handler)});
}

void Server::dispatch(const Request& request, Connection& connection) {
  if (phase_ != Phase::serving) throw Refusal(Status::unavailable, "the daemon is shutting down");
  std::string_view path = request.path;
  if (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  auto found = routes_.find(path);
  if (found == routes_.end()) found = routes_.find("/");

  const bool wants_post = found->second.method == Method::post;
  if (wants_post ? request.method == "POST" : request.method == "GET" || request.method == "HEAD") {
    found->second.handler(request, connection);
  } else {
    connection.respond_error(
        Status::method_not_allowed,
        fmt::format("{} takes {}, not {}", quote(path), wants_post ? "POST (curl -X POST)" : "GET",
                    quote(request.method)),
        wants_post ? "Allow: POST\r\n" : "Allow: GET, HEAD\r\n");
  }
}

// Each phase ends when its time is up, or at another signal.
void Server::advance_shutdown() {
  const auto allow = [this](Duration time) {
    shutdown_.after(time, [this] { advance_shutdown(); });
  };
  if (phase_ == Phase::serving) {
    phase_ = Phase::draining;
    http_.stop_listening();
    allow(settings_.grace);
  } else if (phase_ == Phase::draining) {
    phase_ = Phase::flushing;
    jobs_.stop_all(Outcome::shut_down);
    allow(Pool::patience);
  } else {
    phase_ = Phase::over;
  }
}

void Server::run() {
  const auto is_over = [this] {
    if (phase_ == Phase::serving) return false;
    if (phase_ == Phase::draining && jobs_.unanswered() == 0 && !http_.has_unsent_answers()) {
      advance_shutdown();
    }
    return phase_ == Phase::over || (!has_busy_workers() && !http_.has_unsent_answers());
  };
  while (!is_over()) {
    loop_.turn();
    heap_.note_activity();
    recorder_.on_turn(loop_.now(), Clock::now());
  }
}

}  // namespace poollab
