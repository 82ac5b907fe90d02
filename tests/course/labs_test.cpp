// The twelve labs and their exercises. These are slow, and want a quiet machine: make test-labs.
#include <fmt/format.h>

#include <sstream>

#include "client/lab/lab.hpp"
#include "client/view/terminal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"

namespace poollab {
namespace {

struct Case {
  int lab;
  std::string sabotage;  // a sed script that takes the lab's cause away
  std::string lesson;    // what the tempting wrong fix must be told
};

const std::vector<Case> cases{
    {1, "s/delay={delay}ms/delay=0ms/", "A smaller pool meets it too"},
    {2, "s/POOLLAB_THREADPOOL_SIZE={workers} poollabd/POOLLAB_THREADPOOL_SIZE={clients} poollabd/",
     "Most of this pool sleeps"},
    {3, "s/--cancel queued/--cancel direct/", "moving the cancel to another only moves the bug"},
    {4, "s/--stuck-limit 0/--stuck-limit 64/", "one look at the start is too early"},
    {5, "s/--cpu-mode inline/--cpu-mode threads/", "it does not grow in proportion"},
    {6, "s/--cpu-mode microtask/--cpu-mode interleave/", "A local variable starts afresh"},
    {7, "s/--cpu-mode processes/--cpu-mode threads/", "Threads share one fate"},
    {8, "s/--pools shared/--pools split/", "even when that pool is idle"},
    {9, "s/--rate {2 \\* capacity}/--rate {capacity \\/ 2}/", "it must have time left to run"},
    {10, "s/-D_FILE_OFFSET_BITS=64 opener/opener/", "changed errno"},
    {11, "s/UV_THREADPOOL_SIZE={workers}/UV_THREADPOOL_SIZE=16/", "blocking the event loop"},
    {12, "s/--queue-limit 200 {flags}/--queue-limit 200/", "The complaint stands"}};

// "Inconclusive" is the runner's honest answer on a busy machine, and says nothing about the lab.
Ran conclusive(const Shell& shell, const std::string& command) {
  Ran ran = shell.run(command, 5min);
  for (int tries = 0; ran.status == 3 && tries < 3; ++tries) ran = shell.run(command, 5min);
  return ran;
}

void expect(const Shell& shell, const std::string& command, int status, const std::string& words) {
  const Ran ran = conclusive(shell, command);
  INFO(command << "\n" << ran.out << ran.err);
  CHECK(ran.status == status);
  CHECK(unwrapped(ran.out).find(words) != std::string::npos);
}

std::string check_command(int number, const std::string& stem) {
  const Lab lab = find_lab(built().labs, std::to_string(number));
  const fs::path file =
      fs::path(lab.folder / stem)
          .replace_extension(fs::path(lab.exercise.value_or(Exercise{}).file).extension());
  return fmt::format("poollab check {} --file \"$CHECKOUT/labs/{}/{}\"", number, lab.name(),
                     file.filename().native());
}

TEST_CASE("each lab shows what it says, in 80 columns", "[.course][labs]") {
  const int lab = GENERATE(from_range(cases)).lab;
  const Ran ran = conclusive(Shell(), fmt::format("poollab lab {}", lab));
  INFO(ran.out << ran.err);
  CHECK(ran.status == 0);
  std::istringstream lines(ran.out);
  for (std::string line; std::getline(lines, line);) {
    const bool has_a_path =
        line.find("/work/") != std::string::npos || line.find("README.md") != std::string::npos;
    if (width_of(line) > 80 && !has_a_path) FAIL_CHECK("too wide: " << line);
  }
}

TEST_CASE("lab 1 follows the pool size in the environment", "[.course][labs]") {
  expect(Shell(), "POOLLAB_THREADPOOL_SIZE=5 poollab lab 1", 0,
         "5 started at once, and 1 waited for a worker");
}

TEST_CASE("each lab fails when its cause is taken away", "[.course][labs]") {
  const Case one = GENERATE(from_range(cases));
  const Shell shell;
  shell.output(
      fmt::format("mkdir labs; cp -r \"$CHECKOUT\"/labs/{:02}-* labs; sed -i.old '{}' "
                  "labs/*/lab.toml; ! cmp labs/*/lab.toml*",
                  one.lab, one.sabotage));
  expect(shell, fmt::format("POOLLAB_LABS=labs poollab lab {}", one.lab), 1,
         "did not show what the lab says");
}

TEST_CASE("the starter fails, the solution passes, and the tempting fix is told why not",
          "[.course][exercises]") {
  const Case one = GENERATE(from_range(cases));
  const Shell shell;
  expect(shell, fmt::format("poollab check {}", one.lab), 1, "Why:");
  expect(shell, check_command(one.lab, "mistake"), 1, one.lesson);
  expect(shell, check_command(one.lab, "solution"), 0, "Passed.");
  // With the marked code, or every answer, deleted.
  shell.output(R"(sed -i '/YOUR TURN/,/to here/d; /^[a-z_]* = /d' work/[0-9]*/*)");
  expect(shell, fmt::format("poollab check {}", one.lab), 1, "Not yet.");
}

TEST_CASE("seeds give all five mysteries, and each can be solved", "[.course][exercises]") {
  const Shell shell;
  std::map<std::string, int> seeds;
  for (int seed = 1; seed <= 40; ++seed)
    seeds.emplace(shell.output(fmt::format("poollab solution 12 --seed {}", seed)), seed);
  CHECK(seeds.size() == 5);
  for (const auto& [solution, seed] : seeds) {
    expect(shell, fmt::format("poollab lab 12 --seed {}", seed), 0, "The complaint has gone.");
    expect(shell, fmt::format("{} --seed {}", check_command(12, "solution"), seed), 0, "Passed.");
    expect(shell, fmt::format("{} --seed {}", check_command(12, "mistake"), seed), 1,
           "The fix, on a busier day");
  }
}

TEST_CASE("an exercise that crashes or hangs is a clear failure", "[.course][exercises]") {
  const Shell shell;
  const auto check_with = [](const std::string& line) {
    return fmt::format(
        "sed '/YOUR TURN/a {}' \"$CHECKOUT\"/labs/03-*/starter.cpp > mine.cpp; poollab check 3 "
        "--file mine.cpp",
        line);
  };
  expect(shell, check_with("std::abort();"), 1, "the daemon was killed by SIGABRT");
  expect(shell, check_with("for (;;) pause();"), 1, "the daemon hung");
  expect(shell, check_with("oops"), 1, "does not compile");
}

}  // namespace
}  // namespace poollab
