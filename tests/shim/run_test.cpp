#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"

namespace poollab {
namespace {

// The report is the last line, after whatever the program wrote there.
Facts report_of(const Shell& shell, const std::string& arguments) {
  const Ran ran = shell.run("poollab run --json " + arguments);
  CAPTURE(arguments, ran.err);
  const std::size_t start = ran.err.rfind("{\"summary\"");
  REQUIRE(start != std::string::npos);
  return Facts::from_json(ran.err.substr(start));
}

TEST_CASE("one @dir rule charges a listing once, however it is made", "[run]") {
  const Shell shell;
  shell.output(R"(mkdir slow; cd slow; seq -f '%0100g' 3000 | xargs touch)");
  write_file(shell.folder() / "ask",
             "poollabd >log & until [ -s log ]; do sleep 0.01; done; poollab readdir slow --url "
             "$(cut -d' ' -f3 log); kill $!; wait");
  for (const std::string program :
       {"-- bash ask", "-- node -e 'fs.readdir(\"slow\", () => {})'",
        "-- python3 -c 'import os; os.listdir(\"slow\")'", "-- ls slow", "-- find slow",
        "--seccomp -- \"$PROGRAMS/lister-static\" slow", "--seccomp -- ls slow"}) {
    CAPTURE(program);
    CHECK(
        report_of(shell, "--inject @dir:delay=1ms:path=slow " + program).number("rules.0.fired") ==
        1);
  }
}

TEST_CASE("file rules reach Node, Python and coreutils", "[run]") {
  const Shell shell;
  const std::string rules =
      "--inject 'open:delay=1us:path=f; stat:delay=1us:path=f; read:delay=1us:path=f; "
      "write:delay=1us:path=f; fsync:delay=1us:path=f; close:delay=1us:path=f' ";
  for (
      const std::string program :
      {R"(node -e '(async () => { const f = await fs.promises.open("f", "w"); await f.write("x"); await f.sync(); await f.close(); await fs.promises.readFile("f") })()')",
       R"(python3 -c 'import os; f = open("f", "w"); f.write("x"); f.flush(); os.fsync(f); os.stat("f"); open("f").read()')",
       "sh -c 'echo x | dd of=f conv=fsync; stat f; dd if=f'"}) {
    const Facts report = report_of(shell, fmt::format("{} -- {}", rules, program));
    for (const std::string& index : report.members("rules")) {
      CAPTURE(program, report.text("rules." + index + ".rule"));
      CHECK(report.number("rules." + index + ".fired") >= 1);
    }
  }
}

TEST_CASE("@file leaves pipes alone, and @net and thread filters choose their calls", "[run]") {
  const Shell shell;
  CHECK(shell.output("echo hi | poollab run -q --inject @file:error=EIO -- dd status=none | cat") ==
        "hi\n");
  const std::string python =
      "python3 -c 'import socket; socket.socket(socket.AF_UNIX).connect(\"nobody\")'";
  CHECK_THAT(shell.run("poollab run -q --inject @net:error=EHOSTDOWN:path=nobody -- " + python).err,
             has("Host is down"));
  CHECK_THAT(
      shell.run("poollab run -q --seccomp --inject @net:error=EHOSTDOWN:path=nobody -- " + python)
          .err,
      has("Host is down"));
  CHECK_THAT(shell
                 .run("poollab run -q --inject getaddrinfo:error=EAGAIN:path=localhost -- python3 "
                      "-c 'import socket; socket.getaddrinfo(\"localhost\", 1)'")
                 .err,
             has("Temporary failure"));

  const Facts report = report_of(
      shell,
      "--inject "
      "'scandir:delay=1us:thread=main;scandir:delay=1us:thread=workers;scandir:delay=1us:thread="
      "java' -- "
      "node -e 'fs.readdirSync(\".\"); fs.readdir(\".\", () => fs.readdir(\".\", () => {}))'");
  CHECK(report.number("rules.0.fired") == 1);
  CHECK(report.number("rules.1.fired") == 2);
  CHECK(report.number("rules.2.fired") == 0);
}

TEST_CASE("the report names a saturated pool, and only a saturated one", "[run]") {
  const Shell shell;
  shell.output("mkdir slow; cp \"$CHECKOUT\"/labs/11-*/list.* .");
  const std::string run = "poollab run --trace t.json --inject @dir:delay=500ms:path=slow -- ";
  for (const std::string& command : {run + "node list.js 6", run + "python3 list.py 6 4"}) {
    CHECK_THAT(shell.run(command).err, has("fired 6 times") && has("Saturated: 4 of 4 threads"));
    CHECK_THAT(shell.output("poollab timeline t.json"), has("Saturated: 4 of 4 threads"));
  }
  for (const std::string& command :
       {"UV_THREADPOOL_SIZE=8 " + run + "node list.js 6", run + "python3 list.py 6 8"}) {
    CHECK_THAT(unwrapped(shell.run(command).err), has("no saturation") && !has("Saturated"));
  }
}

TEST_CASE("with no rule it diagnoses real slowness, and tells it from waiting for input", "[run]") {
  const Shell shell;
  shell.output("mkfifo fifo");
  const std::string opener = "poollab run -- bash -c '(sleep 0.3; : > fifo) & exec cat fifo'";
  CHECK_THAT(unwrapped(shell.run(opener).err),
             has("The main thread of cat was blocked") && has("/fifo"));
  CHECK_THAT(unwrapped(shell.run("(sleep 0.5; echo) | poollab run -- cat").err), !has("read of"));
}

TEST_CASE("a rule that never fired is pointed out", "[run]") {
  const Shell shell;
  CHECK_THAT(unwrapped(shell.run("poollab run --inject scandir:delay=1s -- ls").err),
             has("never fired") && has("called opendir (1)") && has("@dir"));
  CHECK_THAT(unwrapped(shell.run("poollab run --inject opendir:delay=1s:path=/nowhere -- ls").err),
             has("but not on a path"));
  CHECK_THAT(unwrapped(shell.run("poollab run --inject opendir:delay=1s:when=5 -- ls").err),
             has("matched 1 call"));
}

TEST_CASE("a program that the shim cannot reach is named", "[run]") {
  const Shell shell;
  const Ran ran = shell.run("poollab run --inject @dir:error=EIO -- \"$PROGRAMS/lister-static\" .");
  CHECK(ran.out == ".: listed\n");
  CHECK_THAT(unwrapped(ran.err), has("is statically linked") && has("--seccomp"));
  CHECK(shell.output(
            "poollab run -q --seccomp --inject @dir:error=EIO -- \"$PROGRAMS/lister-static\" .") ==
        ".: Input/output error\n");
}

TEST_CASE("the same seed gives the same faults", "[run]") {
  const Shell shell;
  const auto faults = [&](int seed) {
    return shell.output(
        fmt::format("POOLLAB_SEED={} poollab run -q --inject @dir:error=EIO:p=0.5 -- "
                    "\"$PROGRAMS/lister\" $(printf '. %.0s' $(seq 60))",
                    seed));
  };
  CHECK(faults(1) == faults(1));
  CHECK(faults(1) != faults(2));
  CHECK_THAT(faults(1), has("listed") && has("Input/output"));
}

TEST_CASE("the program keeps its streams, status and signals", "[run]") {
  const Shell shell;
  const std::string how = GENERATE("", "--seccomp");
  const Ran ran =
      shell.run("echo in | poollab run -q " + how + " sh -c 'cat; echo err >&2; exit 42' --help");
  CHECK(ran.status == 42);
  CHECK(ran.out == "in\n");
  CHECK(ran.err == "err\n");
  CHECK(shell.run("exec poollab run " + how + " -- sh -c 'kill -TERM $$'").status == 128 + SIGTERM);
  CHECK(shell.run("poollab run " + how + " --inject write:hold -- no-such-program").status == 127);

  const Ran stopped = shell.run("poollab run " + how +
                                " --inject mkdir:hold -- sh -c 'touch up; exec mkdir x' & until [ "
                                "-e up ]; do sleep 0.01; done; kill $!; wait $!");
  CHECK(stopped.status == 128 + SIGTERM);
  CHECK_THAT(stopped.err, has("killed by SIGTERM"));
}

TEST_CASE("a signal reaches the program once, whether it is sent to the launcher or its group",
          "[run]") {
  const std::string whom = GENERATE("$!", "-$!");
  const Shell shell;
  write_file(shell.folder() / "count.js", R"(const fs = require("fs"); setInterval(() => {}, 1000);
    process.on("SIGHUP", () => fs.appendFileSync("got", "hup "));
    process.on("SIGUSR2", () => process.exit()); fs.writeFileSync("up", ""))");
  CHECK(shell.output(
            "set -m; poollab run -q -- node count.js & until [ -e up ]; do sleep 0.01; done\n"
            "kill -STOP $!; kill -HUP -- " +
            whom + "; [ " + whom +
            " = $! ] || until [ -e got ]; do sleep 0.01; done\n"
            "kill -CONT $!; kill -USR2 $!; wait -f $!; cat got") == "hup ");
}

TEST_CASE("inject changes the rules of a program's children, and releases held calls", "[run]") {
  const Shell shell;
  const std::string how = GENERATE("", "--seccomp");
  const Ran ran =
      shell.run("umask 0; poollab run " + how +
                R"( --control ctl --inject mkdir:hold -- sh -c 'touch up; mkdir one; mkdir two' &
    until [ -e up ]; do sleep 0.01; done
    stat -c %a ctl; ls
    poollab run --control ctl -- true || echo "second run: $?"
    poollab inject --control ctl mkdir:nonsense || echo "bad rule: $?"
    poollab inject --control ctl mkdir:error=EROFS:path=two
    wait; ls)");
  CHECK(
      ran.out ==
      "600\nctl\nup\nsecond run: 2\nbad rule: 2\nin force: mkdir:error=EROFS:path=two\none\nup\n");
  CHECK_THAT(ran.err, has("Read-only file system") && has("a running program is using it"));
}

TEST_CASE("--control never writes over another file", "[run]") {
  const Shell shell;
  shell.output("echo precious > notes; ln -s notes link");
  for (const char* command :
       {"poollab run --control notes -- true", "poollab run --control link -- true",
        "poollab inject --control notes"}) {
    CHECK(shell.run(command).status == 2);
  }
  CHECK(read_file(shell.folder() / "notes") == "precious\n");
}

TEST_CASE("calls survive a crash, and an overflow is counted", "[run]") {
  const Shell shell;
  const Facts crash =
      report_of(shell, "--trace t.json --inject mkdir:hold -- \"$PROGRAMS/awkward\" crash");
  CHECK_THAT(crash.text("summary"), has("SIGKILL"));
  CHECK_THAT(read_file(shell.folder() / "t.json"),
             has("marked") && has("/held\",\"outcome\":\"unfinished\""));

  const Facts flood =
      report_of(shell, "--trace t.json --inject stat:delay=2ms -- \"$PROGRAMS/awkward\" flood");
  CHECK(flood.number("calls.close.count") >= 200'000);
  CHECK(flood.number("dropped") > 60'000);
  CHECK_THAT(flood.text("notes.0"), has("left out"));
  CHECK(shell.output("grep -c marked t.json") == "1\n");
}

}  // namespace
}  // namespace poollab
