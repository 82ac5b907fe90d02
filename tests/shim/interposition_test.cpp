// Apart from what was asked for, a program behaves exactly as it does without the shim.
#include <fmt/format.h>

#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"

namespace poollab {
namespace {

const std::string everything =
    "scandir,opendir,readdir,open,close,stat,read,write,fsync,rename,unlink,mkdir,connect,"
    "getaddrinfo";

TEST_CASE("the shims need libc alone", "[shim]") {
  const Shell shell;
  for (const char* library : {"libpoollab-shim.so", "libslow-scandir.so"}) {
    CHECK(shell.output(fmt::format("ldd \"$LIB/{}\" | awk '/=>/ {{print $1}}'", library)) ==
          "libc.so.6\n");
  }
}

TEST_CASE("every spelling that libc has is wrapped, as the right operation", "[shim]") {
  const Shell shell;
  // Each operation's stems; the pattern below adds the affixes that libc uses.
  const std::map<std::string, std::string> stems{{"scandir", "scandir"},
                                                 {"opendir", "(fd)?opendir"},
                                                 {"readdir", "readdir|getdents|getdirentries"},
                                                 {"open", "open|creat|fopen|freopen"},
                                                 {"close", "close"},
                                                 {"stat", "[lf]?x?stat|statx"},
                                                 {"read", "p?readv?"},
                                                 {"write", "p?writev?"},
                                                 {"fsync", "f(data)?sync"},
                                                 {"rename", "rename"},
                                                 {"unlink", "unlink|rmdir|remove"},
                                                 {"mkdir", "mkdir"},
                                                 {"connect", "connect"},
                                                 {"getaddrinfo", "getaddrinfo"}};
  const std::string exports = shell.output("nm -D --defined-only \"$LIB/libpoollab-shim.so\"");
  for (const auto& [call, stem] : stems) {
    std::istringstream names(
        shell.output(fmt::format("nm -D --defined-only \"$(ldd /bin/sh | awk '/libc.so/ {{print "
                                 "$3}}')\" | awk '!/PRIVATE/ {{sub(/@.*/, \"\", $3); print $3}}' |"
                                 "grep -E '^(__)?({})(at)?(64)?(v?2|_2|_r|_chk)?$' | grep -v "
                                 "'^f\\(read\\|write\\|close\\)' | sort -u",
                                 stem)));
    for (std::string name; names >> name;) {
      CAPTURE(name);
      REQUIRE_THAT(exports, has(" " + name + "\n"));
      const std::string failure = name.ends_with("_r")    ? "18 0"
                                  : name == "getaddrinfo" ? "-11 18"
                                  : name.ends_with("opendir") || name.starts_with("readdir") ||
                                          name.starts_with("fopen") || name.starts_with("freopen")
                                      ? "0 18"
                                      : "-1 18";
      CHECK(shell.output(fmt::format(
                "poollab run -q --inject {}:error=EXDEV -- \"$PROGRAMS/awkward\" call {}", call,
                name)) == fmt::format("{} {}\n", name, failure));
    }
  }
}

TEST_CASE("calls from awkward places work", "[shim]") {
  const std::string place =
      GENERATE("early", "errno", "modes", "small-stack", "cancel", "signal", "fork", "descriptors");
  const Shell shell;
  CAPTURE(place);
  const std::string program = "\"$PROGRAMS/awkward\" " + place;
  REQUIRE(shell.run(program + " && rm -f a b c").status == 0);
  CHECK(shell
            .run(fmt::format("poollab run --inject '{}:delay=20us:path=*' -- {}", everything,
                             program))
            .status == 0);
  CHECK(shell
            .run(fmt::format("rm -f a b c; ln -s \"$LIB\" lib; LD_PRELOAD=lib/libpoollab-shim.so "
                             "POOLLAB_INJECT='@file:delay=1us' {}",
                             program))
            .status == 0);
}

TEST_CASE("real programs give the same output, files and status", "[shim]") {
  const Shell shell;
  write_file(shell.folder() / "chores", R"sh(
    umask 027; mkdir -p a/b; seq 5000 > a/b/n; cp -a a c; chmod 705 c/b/n; ln -s b/n a/link
    tar --sort=name --mtime=@0 -czf t.tgz a c; mkdir x; tar -C x -xzf t.tgz; sort -rn a/link | head -3 | md5sum
    sh -c 'cat missing; echo $?'; (cd a; mv b/n b/m; rm -r b); dd if=c/b/n of=copy bs=999 conv=fsync status=none
    export GIT_AUTHOR_DATE='2000-01-01 00:00 +0000' GIT_COMMITTER_DATE='2000-01-01 00:00 +0000'
    git init -q --template= repo; cp copy repo; git -C repo add .
    git -C repo -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm one
    git -C repo rev-parse HEAD; rm repo/.git/index
    echo 'int main() { return 7; }' > m.cpp; c++ m.cpp -o m; ./m; echo $?
    node -e 'const fs = require("fs"); fs.writeFile("js", "x", {mode: 0o604}, () => console.log(fs.readdirSync("c/b")))'
    python3 -B -c 'import shutil, os; shutil.copytree("c", "py"); print(os.listdir("py"))'
    find . -printf '%p %m %y\n' | sort; find . -type f | sort | xargs md5sum; exit 3)sh");
  int round = 0;
  const auto chores = [&](const std::string& prefix) {
    const Ran ran =
        shell.run(fmt::format("mkdir {0}; cd {0}; {1} bash ../chores", ++round, prefix));
    return fmt::format("{}\n{}\n{}", ran.status, ran.out, ran.err);
  };
  const std::string alone = chores("");
  REQUIRE_THAT(alone, has("[ 'n' ]") && has("./js 600 f"));
  CHECK(chores(fmt::format(
            "poollab run -q --trace ../t.json --inject '{}:error=EIO:path=/nowhere/*' --",
            everything)) == alone);
  CHECK(chores(fmt::format("poollab run -q --inject '{}:delay=1us' --", everything)) == alone);
}

TEST_CASE("a user's own LD_PRELOAD is kept, and an ASan program starts", "[shim]") {
  const Shell shell;
  CHECK_THAT(shell.output("LD_PRELOAD=libm.so.6 ASAN_OPTIONS=verify_asan_link_order=0 poollab run "
                          "-q -- printenv LD_PRELOAD"),
             has("libm.so.6:/"));
  CHECK(shell.output("poollab run -q --inject @dir:error=EIO -- \"$PROGRAMS/lister-asan\" .") ==
        ".: Input/output error\n");
}

TEST_CASE("a bad rule stops the program before main", "[shim]") {
  const Shell shell;
  for (const char* command : {"ln -s \"$LIB\" lib; LD_PRELOAD=lib/libpoollab-shim.so "
                              "POOLLAB_INJECT=open:delay=5 /bin/echo ran",
                              "poollab run --inject open:delay=5 -- /bin/echo ran"}) {
    const Ran ran = shell.run(command);
    CHECK(ran.status == 2);
    CHECK(ran.out.empty());
    CHECK_THAT(ran.err, has("'delay=5' has no unit"));
  }
}

TEST_CASE("signals end a wait only if it is interruptible", "[shim]") {
  const Shell shell;
  CHECK(shell.output(
            "poollab run -q --inject scandir:hold:interruptible -- \"$PROGRAMS/lister\" .") ==
        ".: Interrupted system call\n");
  for (const char* how : {"", "--seccomp"}) {
    const Ran ran = shell.run(fmt::format(
        "poollab run --json {} --inject @dir:delay=300ms -- \"$PROGRAMS/lister\" .", how));
    const Facts report = Facts::from_json(ran.err);
    CHECK(ran.out == ".: listed\n");
    CHECK(report.number("rules.0.fired") == 1);
    CHECK(report.number("calls.scandir.time_ms") + report.number("calls.readdir.time_ms") >= 300);
  }
}

TEST_CASE("the small shim makes scandir take a second", "[shim]") {
  const Shell shell;
  const TimePoint start = Clock::now();
  CHECK(shell.output("mkdir d; touch d/f; ln -s \"$LIB\" lib; LD_PRELOAD=lib/libslow-scandir.so "
                     "node -p 'fs.readdirSync(\"d\")[0]'") == "f\n");
  CHECK(Clock::now() - start >= 1s);
}

}  // namespace
}  // namespace poollab
