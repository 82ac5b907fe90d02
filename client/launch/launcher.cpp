#include "client/launch/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "client/launch/control_file.hpp"
#include "client/launch/places.hpp"
#include "client/launch/reach.hpp"
#include "client/launch/relay.hpp"
#include "client/launch/report.hpp"
#include "client/launch/supervisor.hpp"
#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

void warn(std::string_view text) {
  write_all(STDERR_FILENO, wrap(text, 79, "poollab: "));
}

class Run : Pinned {
 public:
  explicit Run(const RunRequest& request)
      : request_(request), control_(request.control_file, ControlFile::Role::owner) {
    shim::Control& shared = control_.shared();
    if (const auto complaint = shared.book.choose_seed())
      throw BadInput(std::string(complaint->view()));
    control_.replace_rules(request.rules);
    // Better to learn now that the trace cannot be saved than after a long run.
    if (!request.trace_file.empty() &&
        !Fd(::open(request.trace_file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666))) {
      const std::string cause = errno_text();
      throw BadInput(fmt::format("--trace: {}: {}", quote(request.trace_file), cause));
    }
    launch_.variables = {"POOLLAB_INJECT", "POOLLAB_CONTROL"};
    launch_.before_exec = [this] {
      relay_.restore_mask();
      return !supervisor_ || supervisor_->filter().load();
    };
    shared.tracing = !request.quiet || !request.trace_file.empty();
    request.seccomp ? prepare_seccomp() : prepare_preload();
  }

  ExitStatus finish() {
    began_ = Clock::now();
    Child program(launch_);
    while (relay_.wait_for(program.exit_fd(), program) == Relay::Event::interrupt) {
      // A program with a held call may never get as far as exiting.
      if (relay_.wait_for(program.exit_fd(), program, 3000) == Relay::Event::timeout)
        report("is still running");
    }
    const ExitStatus status = program.wait();
    report(status.text());
    if (supervisor_) outlast_descendants(program);
    return status;
  }

 private:
  void prepare_preload() {
    fs::path library = Places::find().lib / "libpoollab-shim.so";
    shim_file_ = Fd(::open(library.c_str(), O_RDONLY | O_CLOEXEC));
    if (!shim_file_)
      throw std::runtime_error(fmt::format("the shim {} is missing", quote(library.native())));
    // LD_PRELOAD is split at spaces and colons, and has no way to escape them.
    if (library.native().find_first_of(" :$") != std::string::npos)
      library = path_of_descriptor(shim_file_.get());

    const auto after_the_users = [](const std::string& name, const std::string& value) {
      const auto old = environment(name);
      return name + "=" + (old ? *old + ":" : "") + value;
    };
    launch_.variables.push_back(after_the_users("LD_PRELOAD", library));
    // Otherwise a program built with AddressSanitizer refuses to start behind any other library.
    launch_.variables.push_back(after_the_users("ASAN_OPTIONS", "verify_asan_link_order=0"));
    launch_.variables.push_back("POOLLAB_CONTROL=" + control_.path().native());
    if (control_.shared().tracing) control_.shared().book.watch_everything();

    const auto program = find_program(request_.command[0]);
    if (const auto reason = program ? why_out_of_reach(*program) : std::nullopt) {
      warn(fmt::format("{} {}: the shim cannot reach its calls. Try --seccomp.",
                       quote(request_.command[0]), *reason));
    }
  }

  void prepare_seccomp() {
    shim::RuleBook& book = control_.shared().book;
    if (std::ranges::any_of(book.entries(), [](const shim::RuleEntry& entry) {
          return entry.rule.interruptible;
        })) {
      throw BadInput("--seccomp cannot make a wait interruptible: only a fatal signal ends it");
    }
    // A filter cannot change later, and each call that it stops costs microseconds.
    const bool rules_are_final = request_.control_file.empty() && !book.entries().empty();
    supervisor_.emplace(control_.shared(),
                        rules_are_final ? book.watched().load() : shim::every_call);
  }

  void outlast_descendants(const Child& program) {
    control_.replace_rules({});
    if (relay_.wait_for(supervisor_->finished_fd(), program, 1000) != Relay::Event::timeout) return;
    warn("waiting for the program's children, whose calls would fail without a supervisor");
    relay_.wait_for(supervisor_->finished_fd(), program);
  }

  void report(std::string_view what_happened) {
    shim::Control& shared = control_.shared();
    if (!shared.tracing) return;
    auto lock = supervisor_ ? supervisor_->hold_log() : std::unique_lock<std::mutex>();
    Report report(shared, began_,
                  fmt::format("{} {} after {}", request_.command[0], what_happened,
                              time_text(Clock::now() - began_)));
    if (supervisor_) {
      lock.unlock();
      report.notes.emplace_back(
          "Under --seccomp the times are those injected; a call's own time is not seen.");
      if (const std::size_t missed = supervisor_->unreadable_paths()) {
        report.notes.push_back(fmt::format(
            "The program's memory could not be read for {}, so path= could not match there.",
            counted(missed, "call")));
      }
    } else if (shared.log.threads().empty()) {
      report.notes.emplace_back("The shim was never loaded into the program. Try --seccomp.");
    }
    if (!request_.quiet)
      write_all(STDERR_FILENO,
                request_.json ? to_json(report) : draw_text(report, Terminal::at(STDERR_FILENO)));
    if (!request_.trace_file.empty()) write_file(request_.trace_file, to_chrome_json(report.trace));
  }

  const RunRequest& request_;
  Relay relay_;
  ControlFile control_;
  Launch launch_{.command = request_.command, .own_group = false};
  Fd shim_file_;
  std::optional<Supervisor> supervisor_;
  TimePoint began_;
};

}  // namespace

ExitStatus run_under_shim(const RunRequest& request) {
  return Run(request).finish();
}

}  // namespace poollab
