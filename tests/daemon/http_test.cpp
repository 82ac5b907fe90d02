#include <fmt/format.h>

#include "client/view/terminal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/daemon.hpp"

namespace poollab {
namespace {

Response send_raw(const Daemon& daemon, std::string_view bytes) {
  Peer peer = daemon.connect();
  peer.send(bytes);
  return peer.read();
}

TEST_CASE("the reference request gives the reference bytes", "[http]") {
  const Daemon daemon;
  CHECK_THAT(daemon.shell().output(
                 "curl -sSG $POOLLAB_URL/subsetSum --data-urlencode sum=0 --data-urlencode "
                 "'data=[16,19,1,1,-16,9,1,-5,-2,17,-15,-97,19,-16,-4,-5,15]' | sha256sum"),
             has("0debc452b0216d354d58c37c56f90a66973ec608b674d999908aafb3773b6bc1"));
}

TEST_CASE("a query works as people type it", "[http]") {
  const Daemon daemon;
  for (const char* target :
       {"/subsetSum?data=[-2,-3]&sum=-5", "/subsetSum?data=[-2,+-3]&sum=-5",
        "/subsetSum/?sum=-5&data=-2,%20-3&", "/subsetSum?data=%5B-2%2C-3%5D&sum=%2D5",
        "HTTP://localhost/subsetSum?data=-2%0A-3&sum=-5"}) {
    CHECK(daemon.get(target).body == "Match: [-2,-3]\n");
  }
  CHECK(daemon.get("/anything/else?x=%").body == "I'm alive!\n");
  CHECK_THAT(daemon.shell().output("curl -sS -d name=io -d size=7 $POOLLAB_URL/pool"),
             has("\"size\": 7"));
}

TEST_CASE("a bad request gets a 4xx with its cause, and the connection serves on", "[http]") {
  const Daemon daemon;
  Peer peer = daemon.connect();
  const auto refused = [&](const std::string& target, int status, const std::string& cause,
                           std::string_view method = "GET") {
    const Response response = peer.ask(target, method).read();
    CAPTURE(target);
    CHECK(response.status == status);
    CHECK_THAT(Facts::from_json(response.body).text("error"), has(cause));
  };
  refused("/subsetSum?sum=0", 400, "data is missing");
  refused("/subsetSum?data=1&sum=x", 400, "sum: 'x' is not a whole number");
  refused("/subsetSum?data=[1,–4]&sum=0", 400, "U+2013");
  refused("/subsetSum?data=9007199254740993&sum=0", 400, "out of range");
  refused(zeros(65), 400, "the limit is 64");
  refused("/subsetSum?data=1&sum=1&algo=fast", 400, "split, brute");
  refused("/subsetSum?data=1&sum=1&timeout=5", 400, "unknown parameter 'timeout'");
  refused("/subsetSum?data=1&sum=1&sum=2", 400, "given twice");
  refused("/readdir?path=100%", 400, "%25");
  refused("/readdir?id=@1", 400, "id:");
  refused("/cancel?id=x", 405, "takes POST");
  refused("/cancel?id=%22%0D%0A", 404, "no unfinished job", "POST");
  refused("/pool?name=gpu&size=1", 404, "io and cpu", "POST");
  refused("/pool?name=io&size=0", 400, "from 1 to 1024", "POST");
  refused("/readdir", 405, "takes GET", "DELETE");
  CHECK(peer.ask("/").read().status == 200);
}

TEST_CASE("a malformed or oversized request is refused, and closes its connection only", "[http]") {
  const Daemon daemon;
  const std::string big(40000, 'x');
  const std::string post = "POST /cancel HTTP/1.1\r\nHost: localhost\r\n";
  const std::vector<std::pair<std::string, int>> cases{
      {"\x16\x03\x01 hello", 400},
      {"GET /a b HTTP/1.1\r\n\r\n", 400},
      {"GET / HTTP/1.1\nHost: localhost\n\n", 400},
      {"GET / HTTP/1.1\r\n\r\n", 400},
      {"GET / HTTP/1.1\r\nHost: localhost\r\nHost: localhost\r\n\r\n", 400},
      {post + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400},
      {post + "Transfer-Encoding: gzip\r\n\r\n", 400},
      {post + "Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n", 400},
      {"GET / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nHost: localhost\r\n\r\n", 400},
      {"GET jobs HTTP/1.1\r\nHost: localhost\r\n\r\n", 400},
      {post + "Expect: 100-continue\r\nContent-Length: 4\r\n\r\n", 417},
      {post + "Content-Length: 1000000000\r\n\r\n", 413},
      {"GET /" + big, 414},
      {"GET / HTTP/1.1\r\nCookie: " + big, 431}};
  for (const auto& [bytes, status] : cases) {
    CAPTURE(bytes.substr(0, 80));
    Peer peer = daemon.connect();
    peer.send(bytes);
    CHECK(peer.read().status == status);
    CHECK(peer.is_closed());
  }
  CHECK(send_raw(daemon, "GET / HTTP/1.1\r\nHost: localhost\r\nCookie: " + big.substr(0, 16000) +
                             "\r\n\r\n")
            .status == 200);
}

TEST_CASE("pipelined answers keep their order, however the bytes are cut", "[http]") {
  const Daemon daemon;
  const std::string requests =
      Peer::request("/subsetSum?data=1&sum=1") + "\r\n" + Peer::request("/") +
      "POST /pool HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
      "e\r\nname=io&size=2\r\n0\r\n\r\n" +
      Peer::request(zeros(14)) + Peer::request("/readdir");
  const std::size_t piece = GENERATE(1U, 7U, 10000U);
  Peer peer = daemon.connect();
  for (std::size_t at = 0; at < requests.size(); at += piece) peer.send(requests.substr(at, piece));
  CHECK(peer.read().body == "Match: [1]\n");
  CHECK(peer.read().body == "I'm alive!\n");
  CHECK_THAT(peer.read().body, has("\"size\": 2"));
  CHECK(count_of(peer.read().body, "\n") == 16383);
  CHECK(peer.read().body == "[]\n");
}

TEST_CASE("HEAD gives the headers alone, even for an endless answer", "[http]") {
  const Daemon daemon;
  Peer peer = daemon.connect();
  CHECK(peer.ask("/", "HEAD").read(true).headers["Content-Length"] == "11");
  CHECK(peer.ask(zeros(40), "HEAD").read(true).status == 200);
  CHECK(peer.ask("/readdir?path=missing", "HEAD").read(true).status == 404);
  CHECK(peer.ask("/").read().body == "I'm alive!\n");
  daemon.await("pools.cpu.busy", 0);
  peer.send("HEAD / HTTP/1.1\r\n\r\n");
  CHECK(peer.read(true).status == 400);
  CHECK(peer.is_closed());
}

TEST_CASE("HTTP/1.0 gets no chunks, and keep-alive only if it asks", "[http]") {
  const Daemon daemon;
  Response streamed = send_raw(daemon, fmt::format("GET {} HTTP/1.0\r\n\r\n", zeros(14)));
  CHECK(streamed.whole);
  CHECK(count_of(streamed.body, "\n") == 16383);
  CHECK_FALSE(streamed.headers.contains("Transfer-Encoding"));

  Peer peer = daemon.connect();
  peer.send("GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\nGET / HTTP/1.0\r\n\r\n");
  CHECK(peer.read().headers["Connection"] == "keep-alive");
  CHECK(peer.read().headers["Connection"] == "close");
  CHECK(peer.is_closed());
}

TEST_CASE("a cut stream never looks whole", "[http]") {
  const Daemon daemon;
  // Its one match comes first, and then it would go on for years.
  const std::string target = "/subsetSum?algo=brute&sum=60&data=1" + repeat(",1", 59);
  const std::string version = GENERATE("--http1.1", "--http1.0");
  const Ran cancelled = daemon.shell().run(fmt::format(
      "curl -sN {} -o out \"$POOLLAB_URL{}&id=x\" & until [ -s out ]; do sleep 0.01; done\n"
      "poollab cancel x; wait $!",
      version, target));
  CHECK(cancelled.status != 0);
  CHECK_THAT(read_file(daemon.root() / "out"), has("Match: [1,") && has("]\nError: cancelled"));

  const Ran late = daemon.shell().run(
      fmt::format("curl -s {} \"$POOLLAB_URL{}&timeout_ms=500\"", version, target));
  CHECK(late.status != 0);
  CHECK_THAT(late.out, has("]\nError: the deadline passed"));
}

TEST_CASE("a client that half-closes gets its answers", "[http]") {
  const Daemon daemon;
  Peer peer = daemon.connect();
  peer.ask("/").ask(endless).ask("/");
  ::shutdown(peer.fd(), SHUT_WR);
  CHECK(peer.read().status == 200);
  CHECK_THAT(peer.read().body, has("the client closed its side"));
  CHECK(peer.read().status == 200);
  CHECK(peer.is_closed());
}

TEST_CASE("a web page can neither read nor steer the daemon", "[http]") {
  const Daemon daemon;
  const auto with = [&](const std::string& headers) {
    return send_raw(daemon, "POST /pool?name=io&size=9 HTTP/1.1\r\n" + headers + "\r\n\r\n").status;
  };
  CHECK(with("Host: rebound.example:8000") == 403);
  CHECK(with("Host: localhost:8000\r\nOrigin: http://other.example") == 403);
  CHECK(with("Host: localhost:8000\r\nOrigin: http://localhost:3000") == 403);
  CHECK(with("Host: localhost:8000\r\nOrigin: null") == 403);
  CHECK(with("Host: localhost:8000\r\nSec-Fetch-Site: cross-site") == 403);
  CHECK(with("Host: localhost:8000\r\nsec-fetch-site: same-site") == 403);
  CHECK(daemon.stat("pools.io.size") == 4);
  CHECK(with("Host: localhost:8000\r\nSec-Fetch-Site: none") == 200);
  CHECK(with("Host: [::1]:8000\r\nOrigin: http://[::1]:8000") == 200);
}

TEST_CASE("the daemon enters the ring, and never calls epoll, poll or select", "[http]") {
  const Shell shell;
  // LeakSanitizer cannot run under a tracer.
  const std::string calls = shell.output(R"(
    ASAN_OPTIONS=detect_leaks=0 strace -f -o calls poollabd --cpu-mode processes >log &
    until [ -s log ]; do sleep 0.01; done
    export POOLLAB_URL=$(cut -d' ' -f3 log)
    poollab ping; poollab readdir; poollab sum --target 3 1 2
    ! poollab sum --timeout-ms 20 --algo brute --target 0 $(seq 60)
    kill $(poollab get /stats | sed -n 's/^  "pid": \([0-9]*\).*/\1/p'); wait
    grep -oE '^[0-9]+ +[a-z0-9_]+\(' calls | awk '{print $2}' | sort -u)");
  CHECK_THAT(calls, has("io_uring_enter(") && has("getdents64(") && has("pidfd_open("));
  CHECK_THAT(calls, !has("poll") && !has("select") && !has("accept"));
}

}  // namespace
}  // namespace poollab
