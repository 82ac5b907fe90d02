// The text of a response's status line and headers. No I/O here.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "daemon/base/errors.hpp"

namespace poollab {

inline constexpr std::string_view plain_text = "text/plain; charset=utf-8";
inline constexpr std::string_view json_text = "application/json";

struct Head {
  Status status = Status::ok;
  std::string_view content_type = plain_text;
  std::string_view extra_lines = {};  // whole header lines, never a client's text
};

// What the request asked of the response's form.
struct Framing {
  bool http_1_0 = false;
  bool keep_alive = false;
  bool head_only = false;
};

// With no length, the body is chunked; in HTTP/1.0 it runs until the connection closes.
void append_head(std::string& out, const Head& head, Framing framing,
                 std::optional<std::size_t> length);

std::string error_body(std::string_view cause);

}  // namespace poollab
