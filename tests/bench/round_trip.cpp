// round_trip poollab|libuv IN_FLIGHT JOBS sends empty jobs through a pool of four and back to the
// loop, starting one as each ends, and prints the jobs a second. Ours are traced, as in the daemon.
#include <fmt/format.h>
#include <uv.h>

#include "daemon/executors/thread_worker.hpp"
#include "daemon/observe/recorder.hpp"

namespace poollab {
namespace {

struct Counts {
  std::size_t to_start;
  std::size_t done = 0;
};

class Relay final : public JobListener {
 public:
  explicit Relay(Counts& counts) : counts_(counts) {}

  static void start(JobTable& table, Executor& pool, Counts& counts) {
    if (counts.to_start == 0) return;
    --counts.to_start;
    table.submit({"empty", std::make_unique<NoWork>()}, pool, std::make_unique<Relay>(counts));
  }

  void on_end(Job& job, const Ending& ending) override {
    if (ending.outcome == Outcome::done) ++counts_.done;
    start(job.table, job.executor, counts_);
  }

 private:
  Counts& counts_;
};

void through_poollab(Counts& counts, std::size_t in_flight) {
  Loop loop;
  Recorder recorder;
  JobTable table(loop, recorder);
  Pool pool(loop, "io", thread_workers(Load::blocking), {});
  for (std::size_t i = 0; i < in_flight; ++i) Relay::start(table, pool, counts);
  while (table.unanswered() > 0) {
    loop.turn();
    recorder.on_turn(loop.now(), Clock::now());
  }
}

void start_in_libuv(uv_work_t* request) {
  auto& counts = *static_cast<Counts*>(request->data);
  if (counts.to_start == 0) return;
  --counts.to_start;
  uv_queue_work(
      uv_default_loop(), request, [](uv_work_t*) {},
      [](uv_work_t* finished, int status) {
        if (status == 0) ++static_cast<Counts*>(finished->data)->done;
        start_in_libuv(finished);
      });
}

void through_libuv(Counts& counts, std::size_t in_flight) {
  std::vector<uv_work_t> requests(in_flight, {.data = &counts});
  for (uv_work_t& request : requests) start_in_libuv(&request);
  uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}

}  // namespace
}  // namespace poollab

int main(int argc, char** argv) {
  using namespace poollab;
  if (argc != 4) return 2;
  const std::size_t jobs = std::stoul(argv[3]);
  Counts counts{jobs};
  const TimePoint start = Clock::now();
  (std::string_view(argv[1]) == "libuv" ? through_libuv : through_poollab)(counts,
                                                                           std::stoul(argv[2]));
  fmt::print("{}\n", static_cast<double>(jobs) / to_seconds(Clock::now() - start));
  return counts.done == jobs ? 0 : 1;
}
