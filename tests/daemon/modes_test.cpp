#include <fmt/format.h>

#include "client/view/terminal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/daemon.hpp"
#include "tests/support/oracle.hpp"

namespace poollab {
namespace {

const std::vector<std::string> modes{"inline", "interleave", "microtask", "threads", "processes"};

std::string pool_of(const std::string& mode) {
  return mode == "threads" || mode == "processes" ? "pools.cpu." : "pools.loop.";
}

// A blocked loop cannot be asked whether it has begun, but the kernel counts its processor time.
void await_work(const Daemon& daemon, const Peer& job) {
  const auto used_ns = [&] {
    return proc_field(fmt::format("/proc/{}/schedstat", daemon.pid()), "");
  };
  const long before = used_ns();
  REQUIRE(eventually([&] { return job.has_answer() || used_ns() > before + 50'000'000; }));
}

TEST_CASE("every mode and algorithm gives the same bytes", "[modes]") {
  const std::string mode = GENERATE(from_range(modes));
  const Daemon daemon("--slice 500 --cpu-mode " + mode);
  Peer peer = daemon.connect();
  std::mt19937_64 random(6);
  for (int round = 0; round < 60; ++round) {
    const Puzzle puzzle = Puzzle::random(random, 15);
    const std::string expected = puzzle.answer();
    CAPTURE(mode, puzzle.url());
    for (const char* algorithm : {"&algo=split", "&algo=brute"}) {
      const Response response = peer.ask(puzzle.url() + algorithm).read();
      REQUIRE(response.whole);
      REQUIRE((response.body == expected));
    }
  }
}

TEST_CASE("a ping waits for a long job only under inline and microtask", "[modes]") {
  const std::string mode = GENERATE(from_range(modes));
  CAPTURE(mode);
  Daemon daemon("--grace-ms 0 --cpu-mode " + mode);
  if (mode == "inline" || mode == "microtask") {
    // The job's deadline is the gate.
    Peer job = daemon.connect();
    Peer ping = daemon.connect();
    job.ask(endless + "&timeout_ms=1000");
    await_work(daemon, job);
    CHECK(ping.ask("/").read().status == 200);
    CHECK(job.has_answer());
    CHECK(daemon.stat("loop.worst_lag_ms") >= 900);
  } else {
    const Peer job = daemon.start(endless);
    daemon.await(pool_of(mode) + "busy", 1);
    CHECK(daemon.get("/").status == 200);
    CHECK_FALSE(job.has_answer());
  }
}

TEST_CASE("even a blocked loop shuts down", "[modes]") {
  const std::string mode = GENERATE(from_range(modes));
  Daemon daemon("--grace-ms 10 --cpu-mode " + mode);
  Peer job = daemon.connect();
  job.send(Peer::request("/") + Peer::request(endless));
  await_work(daemon, job);
  CHECK(daemon.stop(SIGINT).code() == 0);
  CHECK(job.read().status == 200);
  CHECK(job.read().status == 503);
}

TEST_CASE("with a pool of two, two run and a third waits", "[modes]") {
  const std::string mode = GENERATE("threads", "processes");
  const Daemon daemon("--cpu-pool-size 2 --cpu-mode " + mode);
  auto running = daemon.start_many(2, endless);
  daemon.await("pools.cpu.busy", 2);
  Peer third = daemon.start("/subsetSum?data=1&sum=1");
  daemon.await("pools.cpu.queued", 1);
  CHECK_FALSE(third.has_answer());
  running.pop_back();
  CHECK(third.read().body == "Match: [1]\n");
}

TEST_CASE("a client that does not read holds no worker and little memory", "[modes]") {
  const std::string mode = GENERATE(from_range(modes));
  CAPTURE(mode);
  const Daemon daemon("--cpu-mode " + mode);
  Peer peer = daemon.start(zeros(40));
  CHECK(eventually([&] {
    const Facts jobs = Facts::from_json(daemon.get("/jobs").body);
    return jobs.text("0.state") == "parked" && jobs.number("0.state_ms") > 200;
  }));
  CHECK(daemon.stat(pool_of(mode) + "busy") == 0);
  if (!sanitized) CHECK(daemon.status_field("VmHWM:") < 16 * 1024);
  peer.close();
  daemon.await(pool_of(mode) + "totals.disconnected", 1);
  CHECK(daemon.get("/jobs").body == "[]\n");
}

TEST_CASE("a parked job resumes where it was, even on another worker", "[modes]") {
  const std::string mode = GENERATE(from_range(modes));
  CAPTURE(mode);
  const Daemon daemon("--cpu-pool-size 1 --cpu-mode " + mode);
  Puzzle puzzle{std::vector<std::int64_t>(19)};
  puzzle.numbers.insert(puzzle.numbers.begin() + 5, {1, -1});
  Peer slow = daemon.start(puzzle.url());
  daemon.await(pool_of(mode) + "parked", 1);
  CHECK(daemon.get("/subsetSum?data=1&sum=1").status == 200);
  CHECK((slow.read().body == puzzle.answer()));
}

TEST_CASE("processes start on demand, are reused, and retire when idle", "[modes]") {
  const Daemon reusing("--cpu-mode processes");
  CHECK(reusing.worker_pids().empty());
  reusing.get("/subsetSum?data=1&sum=1");
  const std::vector<pid_t> first = reusing.worker_pids();
  reusing.get("/subsetSum?data=1&sum=1");
  CHECK(first.size() == 1);
  CHECK(reusing.worker_pids() == first);

  const Daemon retiring("--cpu-mode processes --worker-idle-ms 20");
  for (int round = 0; round < 2; ++round) {
    CHECK(retiring.get("/subsetSum?data=1&sum=1").status == 200);
    retiring.await("pools.cpu.workers", 0);
  }
}

TEST_CASE("a killed process fails one job, and the pool is refilled", "[modes]") {
  const Daemon daemon("--cpu-mode processes --cpu-pool-size 2");
  Peer victim = daemon.start(endless);
  daemon.await("pools.cpu.busy", 1);
  const pid_t doomed = daemon.worker_pids().at(0);
  ::kill(doomed, SIGSTOP);

  // The other worker is stopped too, holding a job that it will finish later.
  daemon.get("/subsetSum?data=1&sum=1");
  const pid_t survivor = daemon.worker_pids().at(1);
  ::kill(survivor, SIGSTOP);
  auto others = daemon.start_many(5, "/subsetSum?data=1,2&sum=3");
  daemon.await("pools.cpu.queued", 4);

  ::kill(doomed, SIGKILL);
  const Response failed = victim.read();
  CHECK(failed.status == 500);
  CHECK_THAT(failed.body, has("SIGKILL"));
  daemon.await("pools.cpu.totals.done", 5);
  ::kill(survivor, SIGCONT);
  for (Peer& peer : others) CHECK(peer.read().body == "Match: [1,2]\n");
  CHECK(daemon.worker_pids().size() == 2);
}

TEST_CASE("a process that ignores a cancel is killed", "[modes]") {
  const Daemon daemon("--cpu-mode processes --cpu-pool-size 1");
  Peer job = daemon.start(endless + "&id=x");
  daemon.await("pools.cpu.busy", 1);
  const pid_t deaf = daemon.worker_pids().at(0);
  ::kill(deaf, SIGSTOP);
  daemon.post("/cancel?id=x");
  CHECK(job.read().status == 499);
  CHECK(daemon.get("/subsetSum?data=1&sum=1").status == 200);
  CHECK(eventually([&] { return !is_running(deaf); }));
}

TEST_CASE("a process gives up the table of a job that was stopped", "[modes]") {
  const Daemon daemon("--cpu-mode processes");
  Peer job = daemon.start(zeros(50));
  job.wait_for_bytes();
  const fs::path status = fmt::format("/proc/{}/status", daemon.worker_pids().at(0));
  job.close();
  CHECK(eventually(
      [&] { return proc_field(status, "RssAnon:") + 30'000 < proc_field(status, "VmHWM:"); }));
}

TEST_CASE("no worker outlives a daemon that is killed", "[modes]") {
  Daemon daemon("--cpu-mode processes --slice 1000000000000");
  const auto jobs = daemon.start_many(3, endless);
  daemon.await("pools.cpu.busy", 3);
  const std::vector<pid_t> workers = daemon.worker_pids();
  daemon.stop(SIGKILL);
  CHECK(eventually([&] { return std::ranges::none_of(workers, is_running); }));
}

TEST_CASE("workers that die at birth fail the job, and are not started for ever", "[modes]") {
  const Daemon daemon("--cpu-mode processes", "write:error=EPIPE:thread=poollabd-worker");
  CHECK(daemon.get("/subsetSum?data=1&sum=1").status == 500);
  daemon.await("pools.cpu.workers", 0);
}

}  // namespace
}  // namespace poollab
