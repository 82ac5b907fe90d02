#include <fmt/format.h>

#include <atomic>
#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/daemon.hpp"

namespace poollab {
namespace {

TEST_CASE("names are sorted bytewise, and stay text", "[readdir]") {
  const Daemon daemon;
  fs::create_directory(daemon.root() / "中 文");
  for (const char* name : {"b", "B", ".hidden", "a b", "q\"\\", "line\nbreak", "caf\xE9.txt", "中"})
    write_file(daemon.root() / "中 文" / name, "");
  const std::string expected =
      "[\".hidden\",\"B\",\"a b\",\"b\",\"caf\uFFFD.txt\",\"line\\nbreak\",\"q\\\"\\\\\",\"中\"]\n";
  for (const std::string& path :
       {std::string("中+文"), std::string("./中%20文/"), daemon.root().native() + "/中+文"}) {
    CHECK(daemon.get("/readdir?path=" + path).body == expected);
  }
  CHECK_THAT(daemon.get("/readdir").headers["Server-Timing"], has("queue;dur="));
}

TEST_CASE("a large directory is streamed whole", "[readdir]") {
  const Daemon daemon;
  std::vector<std::string> names;
  for (int i = 0; i < 8000; ++i)
    write_file(daemon.root() / names.emplace_back(fmt::format("{:x>200}", i)), "");
  std::ranges::sort(names);
  CHECK((strings_from_json(daemon.get("/readdir").body) == names));
}

TEST_CASE("nothing leaves the root", "[readdir]") {
  const Shell outer;
  outer.output(
      "mkdir -p root/in/deep outside; touch root/file outside/secret; cd root\n"
      "ln -s ../outside up; ln -s \"$PWD/../outside\" absolute; ln -s ../gone dangling; ln -s loop "
      "loop\n"
      "ln -s in near; ln -s \"$PWD/in\" back_inside; ln -s /proc/self/root magic");
  const Daemon daemon("--root " + (outer.folder() / "root").native());
  for (const std::string& path :
       std::vector<std::string>{"..", "in/../..", "%2e%2e%2foutside", "/", "up", "up/", "absolute",
                                "dangling", "up/nothing", "magic", "../root",
                                outer.folder() / "outside", outer.folder() / "root-twin"}) {
    CAPTURE(path);
    CHECK(daemon.get("/readdir?path=" + path).status == 403);
  }
  for (const std::string path : {"in", "near", "back_inside", "in/deep/.."})
    CHECK(daemon.get("/readdir?path=" + path).body == "[\"deep\"]\n");
  CHECK(daemon.get("/readdir?path=missing").status == 404);
  for (const std::string& path :
       std::vector<std::string>{"file", "loop", "in%00", std::string(5000, 'x')}) {
    CHECK(daemon.get("/readdir?path=" + path).status == 400);
  }
}

TEST_CASE("a directory swapped for a symlink after the check is not followed", "[readdir]") {
  const Shell outside;
  outside.output("touch secret");
  Daemon daemon("", "scandir:hold");
  daemon.shell().output("mkdir dir; touch dir/harmless");
  Peer peer = daemon.start("/readdir?path=dir");
  daemon.await_held(1);
  fs::rename(daemon.root() / "dir", daemon.root() / "moved");
  fs::create_symlink(outside.folder(), daemon.root() / "dir");
  daemon.open_gate();
  CHECK(peer.read().body == "[\"harmless\"]\n");
}

TEST_CASE("nor is one that flips all the time", "[readdir]") {
  const Shell outside;
  outside.output("touch secret");
  const Daemon daemon;
  daemon.shell().output(
      fmt::format("mkdir real; ln -s \"$PWD/real\" a; ln -s {} b", outside.folder().native()));
  const std::jthread flipper(
      [a = daemon.root() / "a", b = daemon.root() / "b"](const std::stop_token& stop) {
        while (!stop.stop_requested())
          ::renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE);
      });
  std::map<int, int> statuses;
  Peer peer = daemon.connect();
  for (int i = 0; i < 200'000 && (statuses[200] < 500 || statuses[403] < 500); ++i) {
    const Response response = peer.ask("/readdir?path=a").read();
    if (response.body.find("secret") != std::string::npos) FAIL("it escaped");
    ++statuses[response.status];
  }
  CHECK(statuses[200] > 0);
  CHECK(statuses[403] > 0);
}

TEST_CASE("a failing disk gives a true status", "[readdir]") {
  Daemon daemon("", "scandir:error=EACCES");
  CHECK(daemon.get("/readdir").status == 403);
  daemon.inject("scandir:error=EIO");
  CHECK_THAT(daemon.get("/readdir").body, has("Input/output error"));
  daemon.inject("open:error=EMFILE");
  CHECK(daemon.get("/readdir").status == 503);
}

}  // namespace
}  // namespace poollab
