// Tries each thing that the labs need, and gives the remedy for any that fails.
#include <fcntl.h>
#include <fmt/ranges.h>

#include "client/commands/command.hpp"
#include "client/lab/lab.hpp"
#include "client/lab/workshop.hpp"
#include "client/view/terminal.hpp"
#include "daemon/base/spin.hpp"
#include "daemon/base/text.hpp"
#include "daemon/ring/unavailable.hpp"

namespace poollab {
namespace {

struct Trial {
  std::string_view name;
  bool essential;
  std::function<std::string()> run;  // says what it found, or throws the cause and the remedy
};

std::string try_ring() {
  const Ring ring;
  return "works, on Linux " + inspect_machine().kernel_release;
}

// Runs `ls` with a rule that fails its listing.
void try_injection(const Places& places, const Arguments& flags, std::string_view remedy) {
  const Fd nothing(checked(::open("/dev/null", O_WRONLY | O_CLOEXEC), "/dev/null"));
  Arguments command{places.bin / "poollab", "run", "-q", "--inject", "@dir:error=EIO"};
  command.insert(command.end(), flags.begin(), flags.end());
  command.insert(command.end(), {"--", "sh", "-c", "ls / || exit 42"});
  if (Child({.command = command, .output = nothing.get(), .errors = nothing.get()}).wait().code() ==
      42)
    return;
  throw std::runtime_error(fmt::format("a rule did not reach ls\n  remedy: {}", remedy));
}

std::string try_daemon(const Places& places) {
  Workshop workshop(places);
  workshop.start_daemon({"poollabd"});
  workshop.fetch("/readdir");
  return "starts on loopback and lists a directory";
}

std::string find_tool(const std::string& name, std::string_view package, std::string_view use) {
  if (const auto path = find_program(name)) return printable(path->native());
  throw std::runtime_error(
      fmt::format("not found; only {} need it\n  remedy: sudo apt-get install {}", use, package));
}

std::vector<Trial> trials_for(const Places& places) {
  return {
      {"io_uring", true, try_ring},
      {"daemon", true, [&] { return try_daemon(places); }},
      {"shim", true,
       [&] {
         try_injection(places, {},
                       "build or install again, on a file system that is not mounted noexec");
         return "reaches ls through LD_PRELOAD";
       }},
      {"labs", true,
       [&] {
         return counted(read_labs(places.labs).size(), "lab") + " in " + short_path(places.labs);
       }},
      {"seccomp", false,
       [&] {
         try_injection(
             places, {"--seccomp"},
             "run outside a sandbox that has a seccomp listener of its own; only lab 10 needs it");
         return "user notification works";
       }},
      {"cores", false,
       [] {
         if (usable_cores() < 2)
           throw std::runtime_error("only one; the labs on parallel work have little to show");
         return std::to_string(usable_cores());
       }},
      {"compiler", false, [] { return find_tool("c++", "g++", "the C++ exercises"); }},
      {"node", false, [] { return find_tool("node", "nodejs", "lab 11 and its exercise"); }},
      {"python", false, [] { return find_tool("python3", "python3", "lab 11 and its exercise"); }},
  };
}

}  // namespace

int doctor_command(Invocation& call) {
  call.offer_json();
  call.read(0, 0);
  const Places places = Places::find();
  const Terminal terminal = Terminal::at();
  bool ready = true;
  std::vector<std::string> items;
  for (const Trial& trial : trials_for(places)) {
    if (!ready && trial.name == "daemon") continue;  // it would fail for the same reason
    bool ok = true;
    std::string detail;
    try {
      detail = trial.run();
    } catch (const std::exception& error) {
      ok = false;
      detail = error.what();
    }
    ready &= ok || !trial.essential;
    items.push_back(fmt::format(R"({{"name": "{}", "ok": {}, "essential": {}, "detail": {}}})",
                                trial.name, ok, trial.essential, json_string(detail)));
    const std::string mark = ok                ? terminal.paint(Ink::green, "✓")
                             : trial.essential ? terminal.paint(Ink::red, "✗")
                                               : terminal.paint(Ink::amber, "!");
    if (!call.json()) show(fmt::format("{} {:<9} {}\n", mark, trial.name, detail));
  }
  if (call.json()) {
    show(fmt::format("{{\"ready\": {}, \"checks\": [\n  {}\n]}}\n", ready,
                     fmt::join(items, ",\n  ")));
  } else {
    show(ready ? "\nThis machine can run the labs.\n"
               : "\nThis machine cannot run the labs yet.\n");
  }
  return ready ? 0 : 1;
}

}  // namespace poollab
