#include "client/lab/stage.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "client/lab/parameters.hpp"
#include "client/lab/words.hpp"
#include "client/launch/control_file.hpp"
#include "client/view/terminal.hpp"
#include "client/view/trace_reader.hpp"
#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

constexpr std::string_view control_name = "control";
constexpr Duration wait_limit = 30s;
constexpr Duration investigation_limit = 10min;

std::string indented(std::string_view output) {
  std::string out;
  std::istringstream lines{std::string(output)};
  for (std::string line; std::getline(lines, line);) out += "    " + printable(line) + "\n";
  return out;
}

}  // namespace

Stage::Stage(Production& production, std::vector<Verdict>& verdicts)
    : production_(production), verdicts_(verdicts), workshop_(production.places) {
  for (const fs::directory_entry& file : fs::directory_iterator(production.lab.folder)) {
    if (file.is_regular_file())
      write_file(workshop_.folder() / file.path().filename(), read_file(file, SIZE_MAX));
  }
  for (const auto& [name, file] : production.props)
    write_file(workshop_.folder() / name, read_file(file));
}

bool Stage::perform(std::span<const LabStep> steps) {
  changes_rules_ = std::ranges::find(steps, Verb::inject, &LabStep::verb) != steps.end();
  return std::ranges::all_of(steps, [this](const LabStep& step) {
    try {
      return (step.when && evaluate_number(step.when, scope()) == 0) || perform_one(step);
    } catch (const BadInput& error) {
      if (std::string_view(error.what()).starts_with(step.argument.place)) throw;
      step.argument.fail(error.what());
    } catch (const Mishap& mishap) {
      if (step.verb == Verb::check || step.verb == Verb::until)
        throw;  // their `why` is for a verdict
      throw Mishap(
          mishap.what() + ("\n" + wrap(expand(step.why, scope_of(production_.facts)), 75, "Why: ")),
          mishap.too_slow);
    }
  });
}

bool Stage::perform_one(const LabStep& step) {
  switch (step.verb) {
    case Verb::daemon: start_daemon(step); break;
    case Verb::send: send(step); break;
    case Verb::call: wait_for(send(step), step); break;
    case Verb::wait:
      for (const std::string& name : split_words(text(step.argument)))
        wait_for(batch_named(name), step);
      break;
    case Verb::until: return wait_until(step);
    case Verb::sleep: workshop_.pause(time(step.argument)); break;
    case Verb::inject: inject(step); break;
    case Verb::kill: kill_worker(step); break;
    case Verb::let: production_.facts.set(text(step.argument), evaluate(step.be, scope())); break;
    case Verb::run: run(step); break;
    case Verb::build: build(step); break;
    case Verb::draw:
      drawn_ = read_trace(workshop_.folder() / text(step.argument));
      measure_trace(*drawn_, step.as.text, production_.facts);
      break;
    case Verb::check: verdicts_.push_back(judge(step)); break;
    case Verb::investigate:
      production_.narrate("\n" + wrap(text(step.argument), 79));
      workshop_.wait_for_enter(investigation_limit);
      break;
  }
  return true;
}

void Stage::announce(const LabStep& step, std::string_view command) {
  if (!step.quiet) production_.narrate(command_lines(command, 79));
}

void Stage::start_daemon(const LabStep& step) {
  std::string command = text(step.argument);
  std::string shown = command;
  if (const std::string rules = text(step.inject); !rules.empty()) {
    // Variables stay in front, where a shell wants them.
    std::size_t program = 0;
    while (command.find('=', program) < command.find(' ', program))
      program = command.find(' ', program) + 1;
    const std::string control = fmt::format("--control {} ", control_name);
    const std::string injection = fmt::format("--inject {} -- ", shell_word(rules));
    command.insert(program, "poollab run -q " + control + injection);
    // The runner always wants the control file, to see that the shim fired. A reader seldom does.
    shown.insert(program, "poollab run -q " + (changes_rules_ ? control : "") + injection);
  }
  announce(step, shown + " &");
  workshop_.start_daemon(split_words(command));
  const Plan pings = parse_plan({"load", "--rate", "20", "--duration", "1000s", "ping"});
  named_["pings"] = &batches_.emplace_back(workshop_.client(), pings);
  origin_ = Clock::now();
}

Batch& Stage::send(const LabStep& step) {
  const std::string command = text(step.argument);
  const Plan plan = parse_plan(split_words(command));
  announce(step, "poollab " + command + (step.verb == Verb::send ? " &" : ""));
  Batch& batch = batches_.emplace_back(workshop_.client(), plan);
  if (step.as) named_[step.as.text] = &batch;
  return batch;
}

const Batch& Stage::batch_named(const std::string& name) const {
  const auto found = named_.find(name);
  if (found == named_.end()) throw BadInput("nothing was sent as " + quote(name));
  return *found->second;
}

void Stage::wait_for(const Batch& batch, const LabStep& step) {
  const bool done = workshop_.wait_until([&] { return batch.is_done(); },
                                         step.within ? time(step.within) : wait_limit);
  if (!done && !step.within) {
    throw Mishap(fmt::format("{} still had no answer after {}", quote(batch.plan().request.target),
                             time_text(wait_limit)),
                 true);
  }
}

bool Stage::wait_until(const LabStep& step) {
  const TimePoint give_up = Clock::now() + (step.within ? time(step.within) : 10s);
  while (evaluate_number(step.argument, scope()) == 0) {
    if (Clock::now() > give_up) {
      Verdict verdict = judge(step);
      if (verdict.held) break;
      verdict.timing = !step.within;  // with no limit of its own, it was only getting ready
      verdicts_.push_back(std::move(verdict));
      return false;
    }
    workshop_.pause(2ms);
  }
  return true;
}

void Stage::inject(const LabStep& step) {
  const std::string rules = text(step.argument);
  announce(step, fmt::format("poollab inject --control {} {}", control_name,
                             rules.empty() ? "" : shell_word(rules)));
  ControlFile(workshop_.folder() / control_name, ControlFile::Role::visitor).replace_rules({rules});
}

void Stage::kill_worker(const LabStep& step) {
  const std::string id = text(step.argument);
  const Facts jobs = Facts::from_json(workshop_.fetch("/jobs"));
  const Facts stats = Facts::from_json(workshop_.fetch("/stats"));
  for (const std::string& job : jobs.members("")) {
    if (jobs.text(job + ".id") != id) continue;
    const std::string members = fmt::format("pools.{}.members", jobs.text(job + ".pool"));
    for (const std::string& index : stats.members(members)) {
      if (stats.find(fmt::format("{}.{}.worker", members, index)) != jobs.find(job + ".worker"))
        continue;
      const auto pid = static_cast<pid_t>(stats.number(fmt::format("{}.{}.pid", members, index)));
      if (pid <= 1) break;
      announce(step, fmt::format("kill -KILL {}  # the process that runs {}", pid, id));
      ::kill(pid, SIGKILL);
      workshop_.fetch("/");  // if that was the daemon itself, this is the step that says so
      return;
    }
  }
  throw Mishap(fmt::format("no worker was running {}", quote(id)));
}

void Stage::run(const LabStep& step) {
  const std::string command = text(step.argument);
  announce(step, command);
  const TimePoint start = Clock::now();
  const auto [status, output] = workshop_.run(split_words(command), wait_limit);
  // A step with no name has nothing to check it, so it must simply succeed.
  if (!step.as && status.code() != 0)
    throw Mishap(fmt::format("{} {}\n{}", quote(command), status.text(), output));
  if (!step.quiet) production_.narrate(indented(output));
  production_.facts.set(step.as.text + ".status", static_cast<double>(status.code()));
  production_.facts.set(step.as.text + ".ms", to_ms(Clock::now() - start));
  production_.facts.set(step.as.text + ".output", std::string(trim(output)));
}

// The learner's file, linked with the daemon's own library, is a whole daemon.
void Stage::build(const LabStep& step) {
  const Places& places = production_.places;
  const std::string file = text(step.argument);
  production_.narrate(
      fmt::format("  building ./exercise from {} and the daemon's library\n", file));
  Arguments command = split_words(read_file(places.lib / "poollab-exercise.flags"));
  const auto libraries = std::ranges::find(command, "--");
  command.insert(command.erase(libraries),
                 {"-I", places.include, file, places.lib / "libpoollab.a", "-o", "exercise"});
  const auto [status, output] = workshop_.run(command, 3min);
  if (status.code() != 0) throw Mishap(fmt::format("{} does not compile\n{}", file, output));
}

Verdict Stage::judge(const LabStep& step) {
  // Each value is read once, so that the sentence and the verdict cannot disagree.
  std::map<std::string, Value> seen;
  std::vector<std::string> measured;
  const Scope remembering = [&](const std::string& name, std::span<const Value> arguments) {
    const std::string key =
        arguments.empty() ? name : fmt::format("{}({})", name, to_text(arguments[0]));
    if (const auto found = seen.find(key); found != seen.end()) return std::optional(found->second);
    std::optional<Value> value = look_up(name, arguments);
    if (!value) return value;
    seen.emplace(key, *value);
    measured.push_back(fmt::format("{} = {}", key,
                                   value->index() == 0 ? to_text(*value) : quote(to_text(*value))));
    return value;
  };
  Verdict verdict{.held = evaluate_number(step.argument, remembering) != 0, .timing = step.timing};
  verdict.measured = fmt::to_string(fmt::join(measured, ", "));
  verdict.expected = step.says ? expand(step.says, remembering) : step.argument.text;
  if (!verdict.held) verdict.why = expand(step.why, remembering);
  return verdict;
}

Scope Stage::scope() {
  return [this](const std::string& name, std::span<const Value> arguments) {
    return look_up(name, arguments);
  };
}

std::optional<Value> Stage::look_up(const std::string& name, std::span<const Value> arguments) {
  const std::string_view head = std::string_view(name).substr(0, name.find('.'));
  const std::string_view rest =
      std::string_view(name).substr(std::min(head.size() + 1, name.size()));
  if (const auto batch = named_.find(head); batch != named_.end() && !rest.empty()) {
    return measure_batch(*batch->second, rest, arguments, origin_);
  }
  if (head == "stats") return look_up_stats(rest);
  if (name == "url") return "http://" + workshop_.client().authority();
  if (name == "shim.fired") {
    double fired = 0;
    if (!fs::exists(workshop_.folder() / control_name)) return fired;
    const ControlFile control(workshop_.folder() / control_name, ControlFile::Role::visitor);
    for (const shim::RuleEntry& entry : control.shared().book.entries())
      fired += static_cast<double>(entry.fired);
    return fired;
  }
  return scope_of(production_.facts)(name, arguments);
}

// "io" is wherever readdirs run and "cpu" wherever sums do, whatever the daemon calls them.
std::optional<Value> Stage::look_up_stats(std::string_view name) {
  const Facts stats = Facts::from_json(workshop_.fetch("/stats"));
  const std::vector<std::string> pools = stats.members("pools");
  if (name == "memory_mib") return memory_mib(stats);
  if (name.starts_with("io."))
    return stats.find(fmt::format("pools.{}{}", pools.at(0), name.substr(2)));
  if (name.starts_with("cpu."))
    return stats.find(fmt::format("pools.{}{}", pools.back(), name.substr(3)));
  return stats.find(name);
}

std::optional<Trace> Stage::trace() {
  if (drawn_ || !workshop_.has_daemon()) return drawn_;
  Trace trace = parse_trace(workshop_.fetch("/trace"), "the daemon's trace");
  // The daemon cannot see how long a ping sat in its socket.
  for (Row& row : trace.rows) {
    if (row.kind != RowKind::requests) continue;
    std::erase_if(row.spans, [](const Span& span) { return span.name == "ping"; });
    for (const Batch& batch : batches_) {
      if (batch.plan().verb != "ping") continue;
      for (const Result& ping : batch.results()) {
        if (ping.ended)
          row.spans.push_back({"ping", "", ping.due - trace.origin, *ping.ended - trace.origin});
      }
    }
  }
  return trace;
}

}  // namespace poollab
