// Order is asserted with gates: the shim's hold, and sums that never end.
#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/daemon.hpp"

namespace poollab {
namespace {

const std::string tiny_sum = "/subsetSum?data=1&sum=1";

std::map<int, int> statuses_of(std::vector<Peer>& peers) {
  std::map<int, int> statuses;
  for (Peer& peer : peers) ++statuses[peer.read().status];
  return statuses;
}

TEST_CASE("of six listings, as many run as there are workers", "[pool]") {
  const auto [flags, size] = GENERATE(std::pair("", 4), std::pair("POOLLAB_THREADPOOL_SIZE=5", 5),
                                      std::pair("UV_THREADPOOL_SIZE=5", 5));
  Daemon daemon(flags, "scandir:hold");
  auto peers = daemon.start_many(6, "/readdir");
  daemon.await_held(static_cast<std::uint64_t>(size));
  daemon.await("pools.io.queued", 6 - size);
  CHECK(daemon.stat("pools.io.busy") == size);
  CHECK(daemon.stat("pools.io.oldest_wait_ms") > 0);
  CHECK(daemon.get("/").status == 200);
  daemon.open_gate();
  CHECK(statuses_of(peers)[200] == 6);
}

TEST_CASE("a queued cancel waits only when every worker is busy", "[pool]") {
  const std::string mode = GENERATE("threads", "processes");
  const std::string how = GENERATE("direct", "queued");
  const int busy = GENERATE(3, 4);
  CAPTURE(mode, how, busy);
  const Daemon daemon(fmt::format("--cpu-mode {} --cancel {}", mode, how));
  auto jobs = daemon.start_many(static_cast<std::size_t>(busy), endless, "job");
  daemon.await("pools.cpu.busy", busy);

  Peer cancel = daemon.start("/cancel?id=job0", "POST");
  if (how == "queued" && busy == 4) {
    daemon.await("pools.cpu.queued", 1);
    CHECK_FALSE(cancel.has_answer());
    CHECK_FALSE(jobs[0].has_answer());
    jobs[3].close();
  }
  CHECK(cancel.read().body == "{\"cancelled\": true, \"was\": \"running\"}\n");
  CHECK(jobs[0].read().status == 499);
  CHECK_FALSE(jobs[1].has_answer());
}

TEST_CASE("a queued cancel does not hit a later job with the same id", "[pool]") {
  const Daemon daemon("--cancel queued --threadpool-size 1");
  Peer blocker = daemon.start(endless);
  daemon.await("pools.cpu.busy", 1);
  Peer first = daemon.start(endless + "&id=x");
  daemon.await("pools.cpu.queued", 1);
  CHECK(daemon.get(tiny_sum + "&id=x").status == 409);
  Peer cancel = daemon.start("/cancel?id=x", "POST");
  daemon.await("pools.cpu.queued", 2);
  first.close();
  daemon.await("pools.cpu.queued", 1);
  Peer second = daemon.start(tiny_sum + "&id=x");
  daemon.await("pools.cpu.queued", 2);
  blocker.close();
  CHECK_THAT(cancel.read().body, has("\"cancelled\": false"));
  CHECK(second.read().status == 200);
}

TEST_CASE("sums delay a listing only in a shared pool", "[pool]") {
  const std::string layout = GENERATE("split", "shared");
  const Daemon daemon("--pools " + layout);
  auto sums = daemon.start_many(4, endless);
  daemon.await(layout == "split" ? "pools.cpu.busy" : "pools.shared.busy", 4);
  Peer listing = daemon.start("/readdir");
  if (layout == "shared") {
    daemon.await("pools.shared.queued", 1);
    CHECK_FALSE(listing.has_answer());
    sums.pop_back();
  }
  CHECK(listing.read().status == 200);
}

TEST_CASE("with a per-path limit, a dead directory takes neither the pool nor its queue",
          "[pool]") {
  Daemon daemon("--per-path-limit 2 --queue-limit 6", "scandir:hold:path=dead");
  daemon.shell().output("mkdir dead healthy");
  auto dead = daemon.start_many(8, "/readdir?path=dead", "dead");
  daemon.await("pools.io.queued", 6);
  CHECK(daemon.get("/readdir?path=./dead/").status == 503);
  CHECK(daemon.get("/readdir?path=healthy").status == 200);
  CHECK_THAT(daemon.post("/cancel?id=dead7").body, has("queued"));

  // Giving up on a blocked call does not free its place.
  CHECK_THAT(daemon.post("/cancel?id=dead0").body, has("running"));
  daemon.await("pools.io.stuck", 1);
  CHECK(daemon.stat("pools.io.busy") == 2);
  daemon.open_gate();
  CHECK(statuses_of(dead) == std::map<int, int>{{200, 6}, {499, 2}});
}

TEST_CASE("past the queue limit, requests get 503 at once", "[pool]") {
  Daemon daemon("--threadpool-size 2 --queue-limit 8", "scandir:hold");
  auto peers = daemon.start_many(100, "/readdir");
  daemon.await("pools.io.totals.refused", 90);
  Peer more = daemon.connect();
  CHECK(more.ask("/readdir").read().headers["Retry-After"] == "1");
  const long before_kib = daemon.status_field("VmRSS:");
  for (int i = 0; i < 5000; ++i) more.ask("/readdir").read();
  if (!sanitized) CHECK(daemon.status_field("VmRSS:") - before_kib < 2560);  // the ring's buffers
  daemon.open_gate();
  CHECK(statuses_of(peers) == std::map<int, int>{{200, 10}, {503, 90}});
}

TEST_CASE("when clients leave, their queued jobs never start and their running ones stop",
          "[pool]") {
  const std::string mode = GENERATE("threads", "processes");
  const Daemon daemon("--cpu-pool-size 2 --cpu-mode " + mode);
  auto running = daemon.start_many(2, endless);
  daemon.await("pools.cpu.busy", 2);
  auto queued = daemon.start_many(18, endless);
  daemon.await("pools.cpu.queued", 18);
  queued.clear();
  daemon.await("pools.cpu.totals.disconnected", 18);
  running.clear();
  daemon.await("pools.cpu.busy", 0);
  CHECK_THAT(daemon.get("/metrics").body, has("job_run_seconds_count{pool=\"cpu\"} 2\n") &&
                                              has("{pool=\"cpu\",outcome=\"disconnected\"} 20\n"));
}

TEST_CASE("a deadline says whether the job had started", "[pool]") {
  const Daemon daemon("--threadpool-size 1 --timeout-ms 20");
  Peer blocker = daemon.start(endless + "&timeout_ms=1000000");
  daemon.await("pools.cpu.busy", 1);
  const Response queued = daemon.get(tiny_sum);
  CHECK(queued.status == 504);
  CHECK_THAT(queued.body, has("never started"));
  CHECK_FALSE(blocker.has_answer());
  blocker.close();
  CHECK_THAT(daemon.get(endless + "&timeout_ms=1000").body, has("after the job had started"));
}

TEST_CASE("blocked threads are written off up to the limit, and the pool shrinks back", "[pool]") {
  Daemon daemon("--threadpool-size 1 --stuck-limit 2", "scandir:hold");
  for (int stuck = 1; stuck <= 3; ++stuck) {
    Peer peer = daemon.start("/readdir?id=x");
    daemon.await_held(static_cast<std::uint64_t>(stuck));
    daemon.post("/cancel?id=x");
    CHECK(peer.read().status == 499);
    daemon.await("pools.io.stuck", stuck);
    CHECK(daemon.stat("pools.io.workers") == std::min(stuck + 1, 3));
  }
  CHECK(count_of(daemon.get("/jobs").body, "\"abandoned\"") == 3);
  Peer waiting = daemon.start("/readdir");
  daemon.await("pools.io.queued", 1);
  daemon.open_gate();
  CHECK(waiting.read().status == 200);
  daemon.await("pools.io.workers", 1);
  CHECK(daemon.stat("pools.io.totals.done") == 1);
}

TEST_CASE("a live pool grows and shrinks without losing a job", "[pool]") {
  Daemon daemon("--threadpool-size 2", "scandir:hold");
  auto peers = daemon.start_many(8, "/readdir");
  daemon.await("pools.io.queued", 6);
  CHECK(daemon.post("/pool?name=io&size=5").status == 200);
  daemon.await_held(5);
  CHECK(daemon.post("/pool?name=io&size=1").status == 200);
  CHECK(daemon.stat("pools.io.busy") == 5);

  daemon.inject("@dir:hold");  // lets those five go, and holds the next
  daemon.await("pools.io.workers", 1);
  CHECK(daemon.stat("pools.io.busy") == 1);
  daemon.open_gate();
  CHECK(statuses_of(peers)[200] == 8);
}

TEST_CASE("--threadpool-max grows while jobs wait, and shrinks when idle", "[pool]") {
  Daemon daemon("--threadpool-size 2 --threadpool-max 6 --worker-idle-ms 30", "scandir:hold");
  CHECK(daemon.stat("pools.io.workers") == 2);
  auto peers = daemon.start_many(8, "/readdir");
  daemon.await_held(6);
  daemon.await("pools.io.queued", 2);
  daemon.open_gate();
  CHECK(statuses_of(peers)[200] == 8);
  daemon.await("pools.io.workers", 2);
}

TEST_CASE("shutdown lets jobs finish within the grace", "[pool]") {
  Daemon daemon("--grace-ms 600000", "scandir:hold");
  Peer idle = daemon.connect();
  CHECK(idle.ask("/").read().status == 200);
  Peer running = daemon.start("/readdir");
  daemon.await_held(1);
  ::kill(daemon.pid(), SIGTERM);
  CHECK(eventually([&] { return idle.ask("/").read().status == 503; }));
  CHECK_THROWS(daemon.connect());
  daemon.open_gate();
  CHECK(running.read().status == 200);
  CHECK(daemon.stop(0).code() == 0);
}

TEST_CASE("after the grace it exits, blocked workers or not, and tells the waiting clients",
          "[pool]") {
  Daemon daemon("--grace-ms 50 --threadpool-size 1", "scandir:hold");
  auto peers = daemon.start_many(2, "/readdir");
  daemon.await_held(1);
  daemon.await("pools.io.queued", 1);
  CHECK(daemon.stop(SIGTERM).code() == 0);
  for (Peer& peer : peers) CHECK_THAT(peer.read().body, has("shutdown"));
}

TEST_CASE("/jobs and /trace show unfinished work, and ids stay text", "[pool]") {
  const Daemon daemon("--threadpool-size 1", "scandir:hold");
  const Peer running = daemon.start("/readdir?id=%22%0D%0A%3Cb%3E%FF");
  daemon.await_held(1);
  Peer queued = daemon.start("/readdir");
  daemon.await("pools.io.queued", 1);
  const Facts jobs = Facts::from_json(daemon.get("/jobs").body);
  CHECK(jobs.text("0.id") == "\"\r\n<b>\uFFFD");
  CHECK(jobs.text("0.worker") == "0");
  CHECK(jobs.text("1.state") == "queued");
  CHECK(jobs.number("0.age_ms") > jobs.number("1.age_ms"));
  CHECK(count_of(daemon.get("/trace").body, "unfinished") == 2);
  CHECK_THAT(daemon.get("/metrics").body,
             has("poollab_pool_queued{pool=\"io\"} 1\n") && !has("<b>"));
  daemon.post("/cancel?id=" + jobs.text("1.id"));
  CHECK(queued.read().status == 499);
}

}  // namespace
}  // namespace poollab
