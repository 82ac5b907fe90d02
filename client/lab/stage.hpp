// Carries out the steps of one scene, or of one round of a sweep.
#pragma once

#include "client/lab/lab.hpp"
#include "client/lab/measures.hpp"
#include "client/lab/workshop.hpp"

namespace poollab {

struct Verdict {
  bool held = false;
  bool timing = false;  // a busy machine could be why it did not hold
  std::string expected;
  std::string measured;  // the values that it rested on
  std::string why;
};

// What every stage of one run of a lab has in common.
struct Production {
  const Lab& lab;
  const Places& places;
  Facts& facts;  // parameters, and all that earlier stages kept
  std::function<void(std::string_view)> narrate;
  std::map<std::string, fs::path> props = {};  // files to put into the folder, by name
};

class Stage : Pinned {
 public:
  Stage(Production& production, std::vector<Verdict>& verdicts);

  // False if an `until` gave up, and so the rest was not done.
  bool perform(std::span<const LabStep> steps);

  Scope scope();
  // What was drawn, or else the daemon's trace, with the pings as the client timed them.
  std::optional<Trace> trace();

 private:
  bool perform_one(const LabStep& step);
  void start_daemon(const LabStep& step);
  Batch& send(const LabStep& step);
  void wait_for(const Batch& batch, const LabStep& step);
  bool wait_until(const LabStep& step);
  void inject(const LabStep& step);
  void kill_worker(const LabStep& step);
  void run(const LabStep& step);
  void build(const LabStep& step);
  Verdict judge(const LabStep& step);

  std::string text(const Source& source) { return expand(source, scope()); }
  Duration time(const Source& source) { return from_ms(evaluate_number(source, scope())); }
  void announce(const LabStep& step, std::string_view command);
  const Batch& batch_named(const std::string& name) const;
  std::optional<Value> look_up(const std::string& name, std::span<const Value> arguments);
  std::optional<Value> look_up_stats(std::string_view name);

  Production& production_;
  std::vector<Verdict>& verdicts_;
  Workshop workshop_;
  std::list<Batch> batches_;
  std::map<std::string, const Batch*, std::less<>> named_;
  bool changes_rules_ = false;
  std::optional<Trace> drawn_;
  TimePoint origin_ = Clock::now();
};

}  // namespace poollab
