#include <fmt/format.h>
#include <sys/resource.h>

#include "client/view/terminal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/daemon.hpp"

namespace poollab {
namespace {

// Each limit is tried under a cap on the daemon's address space. A sanitizer needs terabytes of it.
const std::string memory_cap = sanitized ? "" : "prlimit --as=600000000";

TEST_CASE("past the connection limit comes a 503, and then recovery", "[limits]") {
  const Daemon daemon("--connection-limit 3", "", memory_cap);
  auto peers = daemon.start_many(3, "/");
  for (Peer& peer : peers) CHECK(peer.read().status == 200);
  CHECK_THAT(daemon.get("/").body, has("--connection-limit is 3"));
  peers.pop_back();
  CHECK(eventually([&] { return daemon.get("/").status == 200; }));
}

TEST_CASE("too many pipelined requests are refused after those that fit", "[limits]") {
  Daemon daemon("", "scandir:hold", memory_cap);
  Peer peer = daemon.start("/readdir");
  daemon.await_held(1);
  // Far more than the sockets hold, so the daemon has read most of it when this returns.
  const std::string megabyte = repeat(Peer::request("/"), 30000);
  for (int i = 0; i < 64; ++i) REQUIRE(peer.send(megabyte));
  if (!sanitized) CHECK(daemon.status_field("VmHWM:") < 16 * 1024);
  daemon.open_gate();
  int served = 0;
  Response response;
  while ((response = peer.read()).status == 200) ++served;
  CHECK(served > 7000);
  CHECK(response.status == 429);
}

TEST_CASE("idle, trickling and stalled clients are dropped, and waiting ones are not", "[limits]") {
  Daemon daemon("--client-idle-ms 300", "scandir:hold", memory_cap);
  Peer waiting = daemon.start("/readdir");
  const Peer stalled = daemon.start(zeros(40));
  Peer idle = daemon.connect();
  Peer trickling = daemon.connect();
  trickling.send("GET /");
  CHECK(eventually([&] { return trickling.send("x") && trickling.has_answer(); }));
  CHECK(trickling.read().status == 408);
  CHECK(idle.is_closed());
  daemon.await("pools.cpu.totals.disconnected", 1);
  daemon.open_gate();
  CHECK(waiting.read().status == 200);
}

TEST_CASE("large sums past the solver's memory are refused, whatever the mode", "[limits]") {
  const std::string mode = GENERATE("threads", "processes", "interleave");
  const Daemon daemon("--solver-memory-mib 4 --cpu-mode " + mode, "", memory_cap);
  Peer holder = daemon.start(zeros(60));
  holder.wait_for_bytes();
  const Response refused = daemon.get(zeros(60));
  CHECK(refused.status == 503);
  CHECK_THAT(refused.body, has("--solver-memory-mib"));
  holder.close();
  CHECK(eventually([&] { return daemon.start(zeros(60), "HEAD").read(true).status == 200; }));
}

TEST_CASE("out of descriptors, the daemon backs off and recovers", "[limits]") {
  const Daemon daemon("", "", "prlimit --nofile=40");
  Peer control = daemon.connect();
  CHECK(control.ask("/readdir").read().status == 200);
  auto peers = daemon.start_many(80, "/");
  const auto sleeps = [&] { return daemon.status_field("voluntary_ctxt_switches:"); };
  CHECK(eventually([&] {
    return std::distance(fs::directory_iterator(fmt::format("/proc/{}/fd", daemon.pid())), {}) >=
           40;
  }));
  const long before = sleeps();
  CHECK(eventually([&] { return sleeps() > before + 5; }));  // a spinning loop never sleeps
  CHECK(control.ask("/readdir").read().status == 503);
  for (Peer& peer : peers) {
    CHECK(peer.read().status == 200);
    peer.close();
  }
  CHECK(daemon.get("/readdir").status == 200);
}

TEST_CASE("when threads cannot be made, the pool carries on with those that it has", "[limits]") {
  if (sanitized) return;
  const Daemon daemon("--threadpool-max 1000", "scandir:delay=20ms", memory_cap);
  const Response refused = daemon.post("/pool?name=io&size=1000");
  CHECK(refused.status == 503);
  CHECK_THAT(refused.body, has("cannot start worker"));
  daemon.await("pools.io.workers", 4);
  for (Peer& peer : daemon.start_many(300, "/readdir")) CHECK(peer.read().status == 200);

  const Ran at_start = daemon.shell().run(memory_cap + " poollabd --threadpool-size 1000");
  CHECK(at_start.status == 1);
  CHECK_THAT(at_start.err, has("cannot start worker"));
}

TEST_CASE("more simultaneous senders than the ring has buffers are all served", "[limits]") {
  const Daemon daemon;
  auto peers = daemon.start_many(800, "/");
  for (Peer& peer : peers) peer.read();
  ::kill(daemon.pid(), SIGSTOP);
  for (Peer& peer : peers)
    peer.send("GET / HTTP/1.1\r\nHost: localhost\r\nCookie: " + std::string(20000, 'x') +
              "\r\n\r\n");
  ::kill(daemon.pid(), SIGCONT);
  CHECK(std::ranges::all_of(peers, [](Peer& peer) { return peer.read().status == 200; }));
}

TEST_CASE("the trace keeps the recent past, and counts the rest", "[limits]") {
  const Daemon daemon;
  Peer peer = daemon.connect();
  peer.send(repeat(Peer::request("/"), 5000));
  for (int i = 0; i < 5000; ++i) peer.read();
  const std::string trace = daemon.get("/trace").body;
  CHECK(count_of(trace, R"("ph":"b")") == 4096);
  CHECK_THAT(trace.substr(0, 100), has("\"dropped\":904"));
}

}  // namespace
}  // namespace poollab
