// A lab, as its lab.toml describes it. labs/README.md explains each key.
#pragma once

#include "client/lab/expression.hpp"
#include "daemon/base/files.hpp"
#include "daemon/base/numbers.hpp"

namespace poollab {

inline constexpr std::int64_t lab_format_version = 1;

struct Parameter {
  std::string name;
  Source value;
  std::vector<Source> seeded;
  std::vector<Source> variables;  // of the environment, which override it
  Range range{1, 1'000'000};
};

enum class Verb : std::uint8_t {
  daemon,
  send,
  call,
  wait,
  until,
  sleep,
  inject,
  kill,
  let,
  run,
  build,
  draw,
  check,
  investigate,
};

struct LabStep {
  Verb verb = Verb::check;
  Source argument;
  Source when, as, inject, within, be, says, why;
  bool timing = false;
  bool quiet = false;
};

struct Measure {
  Source name, title, value, unit;
};

struct Scene {
  Source title, when, say, ask, answer, explain, read, axis;
  std::vector<Source> choices;
  std::vector<LabStep> steps;
  Source sweep, label;
  std::vector<Source> over;
  std::vector<Measure> plot;
  std::vector<LabStep> after;  // once, after the last round of a sweep
  bool timeline = true;
};

struct Exercise {
  std::string file;
  Source task;
  std::vector<Source> hints;
  std::vector<Scene> scenes;
};

struct Lab {
  std::int64_t number = 0;
  fs::path folder;
  std::string title;
  Source intro;
  std::vector<Source> needs;
  std::vector<Parameter> parameters;
  std::vector<Scene> scenes;
  std::optional<Exercise> exercise;

  std::string name() const { return folder.filename(); }
};

// These throw BadInput, with the file, the line and the cause.
Lab read_lab(const fs::path& folder);
Lab find_lab(const fs::path& labs, std::string_view number);
std::vector<Lab> read_labs(const fs::path& labs);

// A learner's `name = value` lines.
std::vector<std::pair<std::string, Value>> read_answers(std::string_view toml,
                                                        const fs::path& file);

}  // namespace poollab
