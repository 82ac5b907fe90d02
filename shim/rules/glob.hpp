// Patterns with * (any text, slashes too), ? (one character), [a-z], [!a-z] and \.
// libc's fnmatch may allocate, and depends on the program's locale.
#pragma once

#include <string_view>

namespace poollab::shim {

bool glob_matches(std::string_view pattern, std::string_view text);

// A pattern that does not begin with a slash may match the path's last components.
bool glob_matches_path(std::string_view pattern, std::string_view path);

}  // namespace poollab::shim
