#include <fmt/format.h>

#include <sstream>
#include <thread>

#include "client/view/terminal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/daemon.hpp"

namespace poollab {
namespace {

TEST_CASE("each request command gives text and JSON", "[client]") {
  const Daemon daemon;
  const Shell& shell = daemon.shell();
  shell.output(R"(mkdir 'a & b'; touch 'a & b/中' $'a & b/x\e[2J\ny')");
  CHECK_THAT(shell.output("poollab ping"), has("I'm alive!"));
  CHECK(Facts::from_json(shell.output("poollab --url ${POOLLAB_URL#http://}/ ping --json"))
            .number("alive") == 1);
  CHECK(shell.output("poollab readdir 'a & b/'") == "x\\u001b[2J\\ny\n中\n");
  CHECK(strings_from_json(shell.output("poollab readdir --json 'a & b'")).at(0) == "x\033[2J\ny");
  CHECK(shell.output("poollab resize io 8") == "io: 8 workers, from 4\n");
  CHECK(shell.output("poollab sum --json --target 3 1 2 3") ==
        "{\"matches\": [\n[1,2],\n[3]\n]}\n");
  CHECK(shell.output("poollab sum --json --target 9 1") == "{\"matches\": []}\n");

  Peer job = daemon.start(endless + "&id=target");
  daemon.await("pools.cpu.busy", 1);
  CHECK_THAT(shell.output("poollab top"), has("1 of 4 busy") && has("sum target") && !has("\033"));
  CHECK_THAT(shell.output("poollab cancel target"), has("the job was running"));
  CHECK(job.read().status == 499);
}

TEST_CASE("sum takes numbers as people give them", "[client]") {
  const Daemon daemon;
  for (const char* command : {"poollab sum --target -5 -2 -3", "poollab sum -2, -3 --target=-5",
                              "poollab sum --target -5 '[-2, -3]'", "poollab sum --target -5 -2,-3",
                              R"(printf '\xef\xbb\xbf-2\r\n-3\r\n' | poollab sum --target -5)"}) {
    CHECK(daemon.shell().output(command) == "Match: [-2,-3]\n");
  }
}

TEST_CASE("status is 1 for a failed request and 2 for bad usage", "[client]") {
  const Daemon daemon;
  for (const auto& [command, status, cause] :
       std::vector<std::tuple<std::string, int, std::string>>{
           {"readdir missing", 1, "404 'missing': No such file"},
           {"cancel nobody", 1, "404"},
           {"readdir -n 2 ..", 1, "2 failed: 403"},
           {"sum --timeout-ms 300 --algo brute --target 1830 $(seq 60)", 1, "cut short"},
           {"sum 1 2", 2, "--target"},
           {"sum --target 0 1 –4", 2, "U+2013"},
           {"resize io many", 2, "'many'"},
           {"ping --url https://localhost", 2, "--url"},
           {"load --duration 5", 2, "no unit"},
           {"timeline /dev/null", 2, "not a poollab trace"},
           {"timeline -o trace.json", 2, "must end in .svg"},
           {"lab 99", 2, "no lab 99"},
           {"frobnicate", 2, "not a command"},
           {"", 2, "Commands:"}}) {
    const Ran ran = daemon.shell().run("poollab " + command);
    CAPTURE(command);
    CHECK(ran.status == status);
    CHECK_THAT(ran.err, has(cause));
  }
}

TEST_CASE("with no daemon, the client says how to start one", "[client]") {
  Daemon daemon;
  daemon.stop(SIGTERM);
  const Ran ran = daemon.shell().run("poollab ping");
  CHECK(ran.status == 1);
  CHECK_THAT(ran.err, has("no daemon answers") && has("make run"));
}

TEST_CASE("-n shows who queued, and timeline draws it", "[client]") {
  const Daemon daemon("", "scandir:delay=400ms");
  const Facts results = Facts::from_json(daemon.shell().output("poollab readdir -n 6 --json"));
  CHECK(std::ranges::count_if(results.members(""), [&](const std::string& i) {
          return results.number(i + ".queued_ms") > 200;
        }) == 2);
  CHECK_THAT(daemon.shell().output("poollab timeline -o t.svg"),
             has("All 4 io workers were busy") && has("2 requests waited"));
  daemon.shell().output("python3 -c 'import xml.dom.minidom as x; x.parse(\"t.svg\")'");
  CHECK(Facts::from_json(daemon.shell().output("poollab get /trace | poollab timeline - --json"))
            .number("groups.0.waited") == 2);
}

TEST_CASE("load keeps sending while nothing is answered", "[client]") {
  Daemon daemon("--threadpool-size 1 --queue-limit 29", "scandir:hold");
  const std::jthread opener([&daemon] {
    daemon.await("pools.io.totals.refused", 10);
    daemon.open_gate();
  });
  const Ran ran = daemon.shell().run("poollab load --json --rate 200 --duration 200ms readdir");
  const Facts summary = Facts::from_json(ran.out);
  CHECK(ran.status == 1);
  CHECK(summary.number("sent") == 40);
  CHECK(summary.number("ok") == 30);
  CHECK(summary.number("max_ms") >= 195);  // the first was held until the last had been sent
}

TEST_CASE("every command has help, with examples, in 80 columns", "[client]") {
  const Shell shell;
  std::istringstream lines(
      shell.output("poollabd --help; poollab --help\n"
                   "for c in $(poollab --help | sed -n '/^Commands/,/^$/s/^  "
                   "\\([a-z]*\\).*/\\1/p'); do poollab $c --help; done"));
  int examples = 0;
  for (std::string line; std::getline(lines, line);) {
    CAPTURE(line);
    CHECK(width_of(line) <= 80);
    examples += line == "Examples:" ? 1 : 0;
  }
  CHECK(examples == 20);
  CHECK(shell.output("poollab --version | cut -d' ' -f2") ==
        shell.output("poollabd --version | cut -d' ' -f2"));
}

}  // namespace
}  // namespace poollab
