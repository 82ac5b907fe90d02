// Whether LD_PRELOAD can reach a program, judged from its file. The dynamic linker gives no
// warning.
#pragma once

#include <optional>
#include <string>

#include "daemon/base/files.hpp"

namespace poollab {

// Why not, such as "is statically linked"; or nothing if it can.
std::optional<std::string> why_out_of_reach(const fs::path& program);

}  // namespace poollab
