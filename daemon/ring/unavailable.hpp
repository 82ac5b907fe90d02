// Why io_uring could not be set up, and what to do. One errno has several causes, so this looks
// at the machine before it answers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace poollab {

struct Machine {
  std::string kernel_release;
  int io_uring_disabled = 0;  // the sysctl kernel.io_uring_disabled
  bool seccomp_filtered = false;
  std::optional<std::uint64_t> memlock_bytes;  // none if unlimited
};

Machine inspect_machine();
std::string explain_unavailable_ring(int error, const Machine& machine);

}  // namespace poollab
