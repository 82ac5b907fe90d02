// run and inject: any program under the shim, and new rules for it while it runs.
#include <fmt/ranges.h>
#include <sys/resource.h>

#include <csignal>

#include "client/commands/command.hpp"
#include "client/launch/control_file.hpp"
#include "client/launch/launcher.hpp"
#include "client/view/terminal.hpp"
#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

// A shell tells death by a signal from an exit with 128 and its number: only the first stops a
// loop.
int end_as(ExitStatus status) {
  if (const auto signal = status.signal()) {
    const rlimit no_core{};
    ::setrlimit(RLIMIT_CORE, &no_core);
    std::signal(*signal, SIG_DFL);
    const sigset_t nothing{};
    ::sigprocmask(SIG_SETMASK, &nothing, nullptr);
    std::raise(*signal);
  }
  return status.code();
}

}  // namespace

int run_command(Invocation& call) {
  RunRequest request;
  Options& options = call.options();
  options.add({"inject", "RULE", "a rule such as '@dir:delay=1s'; may be repeated",
               [&](const OptionValue& v) { request.rules.push_back(v.text); }});
  options.add_text("trace", "FILE", "save the calls, for 'poollab timeline' or Perfetto",
                   request.trace_file);
  options.add_text("control", "FILE", "make this file, for 'poollab inject'", request.control_file);
  options.add_switch("seccomp", "catch system calls instead, for static and Go programs",
                     request.seccomp);
  options.add_switch("quiet,q", "no report", request.quiet);
  call.offer_json();
  request.command = call.read(Options::Operands::end_the_options);
  request.json = call.json();
  if (request.command.empty())
    throw BadInput("run needs a program: poollab run --inject '@dir:delay=1s' -- ls");
  if (const auto rules = environment("POOLLAB_INJECT"); rules && request.rules.empty())
    request.rules = {*rules};

  try {
    return end_as(run_under_shim(request));
  } catch (const CannotRun& error) {
    fmt::print(stderr, "poollab: {}\n", error.what());
    return error.code() == std::errc::no_such_file_or_directory ? 127 : 126;  // as a shell does
  }
}

int inject_command(Invocation& call) {
  std::string path;
  call.options().add_text("control", "FILE", "the file given to 'poollab run --control'", path);
  call.offer_json();
  const Arguments rules = call.read();
  if (path.empty())
    throw BadInput("inject needs --control FILE, the same as was given to 'poollab run'");

  ControlFile control(path, ControlFile::Role::visitor);
  control.replace_rules(rules);
  std::vector<std::string> in_force;
  for (const shim::RuleEntry& entry : control.shared().book.entries()) {
    if (entry.in_force()) in_force.emplace_back(entry.rule.text.view());
  }
  if (call.json()) {
    show(fmt::format("{{\"rules\": {}}}\n", json_strings(in_force)));
  } else {
    show(in_force.empty()
             ? "no rules are in force\n"
             : fmt::format("in force: {}\n", printable(fmt::to_string(fmt::join(in_force, "; ")))));
  }
  return 0;
}

}  // namespace poollab
