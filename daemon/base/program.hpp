// What every program here does first and last.
#pragma once

#include <functional>
#include <string_view>

namespace poollab {

inline constexpr std::string_view version = "0.1.0";

// Runs `body`. An exception becomes a line on standard error, and status 2 for BadInput or else 1.
int run_program(std::string_view name, const std::function<int()>& body);

// The usual soft limit of 1024 descriptors exists for select(), which nothing here calls.
void raise_descriptor_limit();

}  // namespace poollab
