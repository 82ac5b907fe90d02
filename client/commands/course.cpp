// lab, labs, check, hint, solution and grade.
#include <fmt/ranges.h>

#include <algorithm>

#include "client/commands/command.hpp"
#include "client/lab/exercise.hpp"
#include "client/lab/lesson.hpp"
#include "client/lab/progress.hpp"
#include "daemon/base/program.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

class Course : Pinned {
 public:
  explicit Course(Invocation& call) : call_(call) {
    call.options().add({"seed", "N", "vary the numbers; 0 is the standard set",
                        [this](const OptionValue& v) { seed_ = v.count({0, 999'999'999'999}); }});
  }

  const Places& places() const { return places_; }
  Lab read_lab() { return find_lab(places_.labs, call_.read(1, 1)[0]); }
  std::uint64_t seed_given() const { return seed_.value_or(0); }
  LabProgress progress(const Lab& lab) const { return read_progress(places_.work)[lab.name()]; }
  void update(const Lab& lab, const std::function<void(LabProgress&)>& change) const {
    update_progress(places_.work, lab.name(), change);
  }

  // An exercise keeps the seed with which its lab was last run.
  std::uint64_t seed_for(const Lab& lab) const { return seed_ ? *seed_ : progress(lab).seed; }

  void record(const Lab& lab, Conclusion conclusion) const {
    if (conclusion == Conclusion::inconclusive) return;
    update(lab, [&, seed = seed_for(lab)](LabProgress& progress) {
      progress.seed = seed;
      progress.passed = conclusion == Conclusion::shown;
    });
  }

 private:
  Invocation& call_;
  Places places_ = Places::find();
  std::optional<std::uint64_t> seed_;
};

std::string_view result_of(Conclusion conclusion) {
  return conclusion == Conclusion::shown       ? "passed"
         : conclusion == Conclusion::not_shown ? "failed"
                                               : "inconclusive";
}

std::string progress_row(const Lab& lab, const LabProgress& progress, bool begun) {
  const auto right = std::ranges::count_if(
      progress.predictions, [](const auto& p) { return p.second.predicted == p.second.measured; });
  const std::string_view exercise = !lab.exercise     ? "none"
                                    : progress.passed ? "passed"
                                    : begun           ? "to do"
                                                      : "-";
  return fmt::format("{:>3}  {}{:<6}{:<13}{}{}\n", lab.number, pad(printable(lab.title), 30),
                     progress.ran ? "yes" : "-",
                     progress.predictions.empty()
                         ? "-"
                         : fmt::format("{} of {}", right, progress.predictions.size()),
                     exercise, progress.seed != 0 ? fmt::format(" (seed {})", progress.seed) : "");
}

}  // namespace

int lab_command(Invocation& call) {
  Course course(call);
  const Lab lab = course.read_lab();
  raise_descriptor_limit();
  return static_cast<int>(teach(lab, course.places(), course.seed_given()));
}

int labs_command(Invocation& call) {
  call.offer_json();
  call.read(0, 0);
  const Places places = Places::find();
  Progress progress = read_progress(places.work);
  std::vector<std::string> rows;
  std::string next;
  for (const Lab& lab : read_labs(places.labs)) {
    const LabProgress& own = progress[lab.name()];
    rows.push_back(call.json() ? fmt::format(R"({{"lab": {}, "title": {}, "progress": {}}})",
                                             lab.number, json_string(lab.title), to_json(own))
                               : progress_row(lab, own, fs::exists(places.work / lab.name())));
    if (next.empty() && (!own.ran || (lab.exercise && !own.passed)))
      next = places.how_to(own.ran ? "check" : "lab", lab.number);
  }
  if (call.json()) {
    show(fmt::format("[\n  {}\n]\n", fmt::join(rows, ",\n  ")));
  } else {
    show(fmt::format(
        "{}\n{}\n{}\n",
        Terminal::at().paint(Ink::faint, fmt::format("lab  {:<30}run   predictions  exercise", "")),
        fmt::join(rows, ""), next.empty() ? "You have finished the course." : "Next: " + next));
  }
  return 0;
}

int check_command(Invocation& call) {
  Course course(call);
  std::string other_file;
  call.options().add_text("file", "FILE", "grade this file instead, and leave your progress alone",
                          other_file);
  const Lab lab = course.read_lab();
  raise_descriptor_limit();
  const Homework homework(lab, course.places(), course.seed_for(lab));
  const fs::path file = other_file.empty() ? homework.work_file() : fs::path(other_file);
  const Terminal terminal = Terminal::at();
  const std::uint64_t seed = course.seed_for(lab);
  show(fmt::format(
      "{}{}\n\n{}",
      terminal.paint(Ink::bold, fmt::format("Exercise {}: {}", lab.number, short_path(file))),
      seed != 0 ? fmt::format(" (seed {})", seed) : "", homework.task()));

  const Conclusion conclusion = homework.grade(file, terminal, show);
  if (other_file.empty()) course.record(lab, conclusion);
  if (conclusion == Conclusion::shown) show("\n" + terminal.paint(Ink::green, "Passed.") + "\n");
  if (conclusion == Conclusion::not_shown)
    show(fmt::format("\nNot yet. For a hint: {}\n", course.places().how_to("hint", lab.number)));
  return static_cast<int>(conclusion);
}

int hint_command(Invocation& call) {
  Course course(call);
  const Lab lab = course.read_lab();
  const std::vector<std::string> hints =
      Homework(lab, course.places(), course.seed_for(lab)).hints();
  std::size_t given = 0;
  course.update(lab, [&](LabProgress& progress) {
    given = progress.hints = std::min<std::size_t>(progress.hints + 1, hints.size());
  });
  for (std::size_t i = 0; i < given; ++i)
    show(wrap(hints[i], 79, fmt::format("Hint {} of {}: ", i + 1, hints.size())) + "\n");
  show(given < hints.size()
           ? fmt::format("For another: {}\n", course.places().how_to("hint", lab.number))
           : fmt::format("There are no more. For the answer: {}\n",
                         course.places().how_to("solution", lab.number)));
  return 0;
}

int solution_command(Invocation& call) {
  Course course(call);
  const Lab lab = course.read_lab();
  const std::string solution = Homework(lab, course.places(), course.seed_for(lab)).solution();
  course.update(lab, [](LabProgress& progress) { progress.saw_solution = true; });
  show(solution);
  return 0;
}

// Every exercise is run afresh: the score does not rest on what progress.json remembers.
int grade_command(Invocation& call) {
  Course course(call);
  call.offer_json();
  call.read(0, 0);
  raise_descriptor_limit();
  std::vector<std::string> rows;
  std::size_t score = 0;
  for (const Lab& lab : read_labs(course.places().labs)) {
    if (!lab.exercise) continue;
    const std::uint64_t seed = course.seed_for(lab);
    const Homework homework(lab, course.places(), seed);
    std::string transcript;
    std::string_view result = "not begun";
    if (homework.is_begun()) {
      const Conclusion conclusion = homework.grade(
          homework.work_file(), {}, [&](std::string_view text) { transcript += text; });
      course.record(lab, conclusion);
      result = result_of(conclusion);
      score += conclusion == Conclusion::shown ? 1 : 0;
    }
    rows.push_back(fmt::format(
        R"({{"lab": {}, "title": {}, "seed": {}, "result": "{}", "progress": {}, "transcript": {}}})",
        lab.number, json_string(lab.title), seed, result, to_json(course.progress(lab)),
        json_string(transcript)));
    if (!call.json())
      show(fmt::format("{:>3}  {}{}\n", lab.number, pad(printable(lab.title), 30), result));
  }
  const std::string json =
      fmt::format("{{\"format\": 1, \"score\": {}, \"out_of\": {}, \"labs\": [\n  {}\n]}}\n", score,
                  rows.size(), fmt::join(rows, ",\n  "));
  const fs::path file = course.places().runs / "grade.json";
  fs::create_directories(file.parent_path());
  write_file(file, json);
  show(call.json() ? json
                   : fmt::format("\nScore: {} of {}. For an instructor: {}\n", score, rows.size(),
                                 short_path(file)));
  return 0;
}

}  // namespace poollab
