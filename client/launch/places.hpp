// Where things are, found from this program's own path. A build folder is laid out like an
// installed prefix, so one look-up serves both.
#pragma once

#include <optional>

#include "daemon/base/files.hpp"

namespace poollab {

struct Places {
  static Places find();

  // How a learner types a course command here: "make check-3", or "poollab check 3".
  std::string how_to(std::string_view command, std::int64_t lab) const;

  fs::path bin;
  fs::path lib;
  fs::path include;
  fs::path labs;  // POOLLAB_LABS overrides it
  fs::path work;  // the learner's own files; POOLLAB_WORK overrides it
  fs::path runs;  // traces and pictures
  bool in_checkout = false;
};

// From the working directory if it is inside it; fit for a terminal.
std::string short_path(const fs::path& path);

// As the shell would find it.
std::optional<fs::path> find_program(const std::string& name);

}  // namespace poollab
