// The launcher's hold on the memory that it shares with a program under the shim.
#pragma once

#include <memory>

#include "daemon/base/fd.hpp"
#include "daemon/base/files.hpp"
#include "daemon/base/options.hpp"
#include "daemon/base/pinned.hpp"
#include "shim/rules/control.hpp"

namespace poollab {

class ControlFile : Pinned {
 public:
  enum class Role : bool { owner, visitor };

  // The owner makes the file, for its user alone, and removes it again. With an empty path the file
  // has no name. A visitor opens one whose owner is still running.
  ControlFile(const fs::path& path, Role role);
  ~ControlFile();

  shim::Control& shared() const { return *control_; }
  // What another process opens to reach it.
  const fs::path& path() const { return path_; }

  // Throws BadInput, and changes nothing, if any rule is bad.
  void replace_rules(const Arguments& rules);

 private:
  void create(const fs::path& path);

  Fd file_;
  fs::path path_;
  Role role_;
  shim::Control* control_ = nullptr;
};

// A path by which other processes can open one of this process's descriptors.
fs::path path_of_descriptor(int fd);

}  // namespace poollab
