// The directory that /readdir may not leave. Any thread may use it.
#pragma once

#include <string>
#include <string_view>

#include "daemon/base/fd.hpp"
#include "daemon/base/files.hpp"

namespace poollab {

class Root {
 public:
  explicit Root(const fs::path& directory);

  // A client's path, tidied and made relative to the root. Touches no disk, so the loop may call
  // it.
  std::string relative(std::string_view typed) const;

  // Opens a directory inside the root. May block. Throws Refusal.
  Fd open(const std::string& relative) const;

 private:
  Fd open_beneath(const std::string& relative) const;

  Fd fd_;
  fs::path as_given_;
  fs::path real_;
};

[[noreturn]] void refuse_directory(std::string_view path, int error);

}  // namespace poollab
