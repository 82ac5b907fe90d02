// Reads back what to_chrome_json wrote. Throws BadInput, starting with `what`.
#pragma once

#include "daemon/base/files.hpp"
#include "daemon/observe/trace.hpp"

namespace poollab {

Trace parse_trace(std::string_view json, std::string_view what);
Trace read_trace(const fs::path& file);

}  // namespace poollab
