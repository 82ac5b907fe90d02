// What a learner has done so far, kept as progress.json in the work folder.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "daemon/base/files.hpp"

namespace poollab {

struct Prediction {
  std::string predicted;
  std::string measured;
};

struct LabProgress {
  std::uint64_t seed = 0;
  bool ran = false;
  bool passed = false;
  bool saw_solution = false;
  std::uint64_t hints = 0;
  std::map<std::string, Prediction> predictions;  // by question; the first try only
};

using Progress = std::map<std::string, LabProgress>;  // by the lab's folder name

// A file that cannot be understood is an error, and is never written over.
Progress read_progress(const fs::path& work);
// Safe against a crash, and against another terminal doing the same.
void update_progress(const fs::path& work, const std::string& lab,
                     const std::function<void(LabProgress&)>& change);

std::string to_json(const LabProgress& progress);

}  // namespace poollab
