// The client's commands, and the choice between them.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "client/commands/command.hpp"
#include "client/lab/workshop.hpp"
#include "client/view/terminal.hpp"
#include "daemon/base/errors.hpp"
#include "daemon/base/program.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

constexpr auto commands = std::to_array<Command>({
    {"ping", "", "ask the daemon's loop whether it is alive", "  poollab ping\n", request_command},
    {"readdir", "[DIR]", "list a directory inside the daemon's root",
     "  poollab readdir labs\n  poollab readdir -n 6\n", request_command},
    {"sum", "--target N NUMBER...", "find every subset of the numbers that has a given sum",
     "  poollab sum --target 0 1 2 -3\n  seq 50 | poollab sum --target 0 --algo brute --id slow\n",
     request_command},
    {"cancel", "ID", "cancel a job", "  poollab cancel slow\n", request_command},
    {"resize", "POOL N", "change the size of a live pool", "  poollab resize io 8\n",
     request_command},
    {"get", "PATH", "print any other page of the daemon's",
     "  poollab get /jobs\n  poollab get /trace > trace.json\n", request_command},
    {"top", "", "watch workers, queues and loop lag", "  poollab top\n", top_command},
    {"load", "[REQUEST...]", "send a request at a fixed rate, and give percentiles",
     "  poollab load --rate 200 --duration 3s readdir labs\n", load_command},
    {"timeline", "[TRACE]", "draw who ran and who waited, from the daemon or a file",
     "  poollab timeline --last 3s\n  poollab timeline trace.json -o trace.svg\n",
     timeline_command},
    {"run", "-- PROGRAM [ARGUMENT]...", "run any program under the shim, and report what blocked",
     "  poollab run --inject '@dir:delay=1s' -- node app.js\n  poollab run --inject "
     "'fsync:error=EIO:p=0.1:path=*.db' -- ./server\n"
     "  poollab run --control ctl --inject 'open:hold:path=/mnt/*' -- ./server\n"
     "\nA rule is CALL[,CALL]...:KEY=VALUE:...\n"
     "  calls  scandir opendir readdir open close stat read write fsync rename\n"
     "         unlink mkdir connect getaddrinfo, and the groups @dir @file @net\n"
     "  keys   delay=1s jitter=200ms hold interruptible error=EIO p=0.1\n"
     "         when=3 when=3+ when=3..5 path=GLOB thread=GLOB|main|workers\n",
     run_command},
    {"inject", "--control FILE [RULE]...", "replace a running program's rules; none clears them",
     "  poollab inject --control ctl 'read:delay=5ms'\n  poollab inject --control ctl\n",
     inject_command},
    {"labs", "", "list the labs and your progress", "  poollab labs\n", labs_command},
    {"lab", "N", "run a lab", "  poollab lab 1\n  poollab lab 12 --seed 7\n", lab_command},
    {"check", "N", "grade a lab's exercise", "  poollab check 1\n", check_command},
    {"hint", "N", "give the next hint for an exercise", "  poollab hint 1\n", hint_command},
    {"solution", "N", "show an exercise's answer", "  poollab solution 1\n", solution_command},
    {"grade", "", "score every exercise, and write JSON for an instructor",
     "  poollab grade --seed 7\n", grade_command},
    {"doctor", "", "say whether this machine can run the labs", "  poollab doctor\n",
     doctor_command},
});

std::string overview() {
  std::string text =
      "Usage: poollab COMMAND [OPTION]...\n\n"
      "Talks to poollabd, runs any program under the shim, and teaches the labs.\n\nCommands:\n";
  for (const Command& command : commands)
    text += fmt::format("  {:<10}{}\n", command.name, command.summary);
  return text +
         "\nOptions:\n  -h, --help  show this help; after a command, that command's\n  --version   "
         "show the version\n"
         "\nExit status: 0 success, 1 failure, 2 bad usage, 3 a lab was inconclusive.\n"
         "\nExamples:\n  poollab lab 1\n  poollab readdir -n 6\n  poollab run --inject "
         "'@dir:delay=1s' -- node app.js\n";
}

int dispatch(Arguments words) {
  if (words.empty()) throw BadInput("a command is needed\n\n" + overview());
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help" || words[0] == "--version") {
    show(words[0] == "--version" ? fmt::format("poollab {}\n", version) : overview());
    return 0;
  }
  // "poollab --url URL ping" means "poollab ping --url URL".
  const auto is_command = [](const std::string& word) {
    return std::ranges::find(commands, word, &Command::name) != commands.end();
  };
  const auto name =
      words[0].starts_with('-') ? std::ranges::find_if(words, is_command) : words.begin();
  if (name == words.end() || !is_command(*name)) {
    throw BadInput(
        fmt::format("{} is not a command; 'poollab --help' lists them", quote(words[0])));
  }
  const Command& command = *std::ranges::find(commands, *name, &Command::name);
  words.erase(name);
  try {
    Invocation call(command, std::move(words));
    return command.run(call);
  } catch (const HelpShown&) {
    return 0;
  } catch (const Interrupted&) {
    std::raise(SIGINT);  // now that everything is cleared away
    return 128 + SIGINT;
  }
}

}  // namespace
}  // namespace poollab

int main(int argc, char** argv) {
  return poollab::run_program("poollab",
                              [&] { return poollab::dispatch({argv + 1, argv + argc}); });
}
