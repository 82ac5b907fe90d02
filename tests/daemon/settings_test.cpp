#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/daemon.hpp"

namespace poollab {
namespace {

TEST_CASE("a flag beats the environment, which beats the file", "[settings]") {
  const Shell shell;
  write_file(
      shell.folder() / "conf",
      "\xEF\xBB\xBF# from Windows\r\n\r\nthreadpool-size = \"9\"\r\ncpu-pool-size=3 # few\r\n");
  const std::string config = " --config " + (shell.folder() / "conf").native();
  const auto size_with = [](const std::string& flags) {
    return Daemon(flags).stat("pools.io.size");
  };
  CHECK(size_with("") == 4);
  CHECK(size_with(config) == 9);
  CHECK(size_with("UV_THREADPOOL_SIZE=7" + config) == 7);
  CHECK(size_with("UV_THREADPOOL_SIZE=junk POOLLAB_THREADPOOL_SIZE=6" + config) == 6);
  CHECK(size_with("POOLLAB_THREADPOOL_SIZE=6 --threadpool-size 5" + config) == 5);
  CHECK(Daemon(config).stat("pools.cpu.size") == 3);
}

TEST_CASE("a bad setting stops start-up with status 2, and is named", "[settings]") {
  const Shell shell;
  shell.output("printf 'root = .\\nthreads = 4\\n' > typo; printf 'slice = 0\\n' > zero");
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"POOLLAB_THREADPOOL_SIZE=abc poollabd", "POOLLAB_THREADPOOL_SIZE: 'abc'"},
           {"UV_THREADPOOL_SIZE=-1 poollabd", "UV_THREADPOOL_SIZE: '-1' is out of range"},
           {"poollabd --threadpool-size -1", "--threadpool-size: '-1'"},
           {"poollabd --threadpool-size 1025", "from 1 to 1024"},
           {"poollabd --cpu-mode fibers", "inline, interleave, microtask, threads, processes"},
           {"poollabd --threadpool-max 2", "--threadpool-max: 2 is below"},
           {"poollabd --pools shared --cpu-pool-size 2", "--cpu-pool-size"},
           {"poollabd --pools shared --cpu-mode processes", "only with --cpu-mode threads"},
           {"poollabd --listen 8000", "HOST:PORT"},
           {"poollabd --root missing", "--root: 'missing'"},
           {"poollabd --thread 4", "--thread"},
           {"poollabd extra", "'extra'"},
           {"poollabd --config missing", "'missing'"},
           {"poollabd --config typo", "typo:2: unrecognised option 'threads'"},
           {"poollabd --config zero", "zero:1: slice"}}) {
    const Ran ran = shell.run(command);
    CAPTURE(command);
    CHECK(ran.status == 2);
    CHECK_THAT(ran.err, has(cause));
  }
}

TEST_CASE("a port in use is an error, and one just freed is not", "[settings]") {
  Daemon first;
  const std::string listen = "--listen " + first.address().text();
  CHECK_THAT(first.shell().run("poollabd " + listen).err, has("Address already in use"));
  const Peer open_connection = first.start(endless);
  first.await("pools.cpu.busy", 1);
  first.stop(SIGKILL);
  CHECK(Daemon(listen).get("/").status == 200);
}

TEST_CASE("where io_uring is denied, the daemon and the doctor give the remedy", "[settings]") {
  const Shell shell;
  for (const std::string command : {"poollabd", "poollab doctor"}) {
    const Ran ran = shell.run("\"$PROGRAMS/deny\" io_uring_setup EPERM " + command);
    CHECK(ran.status == 1);
    CHECK_THAT(ran.out + ran.err,
               has("a seccomp filter denies it") && has("--security-opt seccomp="));
  }
  CHECK_THAT(shell.output("poollab doctor"), has("This machine can run the labs."));
  // The shim's launcher needs no ring.
  CHECK(shell.run("\"$PROGRAMS/deny\" io_uring_setup EPERM poollab run -- true").status == 0);
}

}  // namespace
}  // namespace poollab
