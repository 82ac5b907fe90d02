#include "daemon/http/head.hpp"

#include <fmt/format.h>

#include <array>
#include <ctime>

#include "daemon/base/text.hpp"

namespace poollab {
namespace {

std::string_view status_text(Status status) {
  switch (status) {
    case Status::ok: return "200 OK";
    case Status::bad_request: return "400 Bad Request";
    case Status::forbidden: return "403 Forbidden";
    case Status::not_found: return "404 Not Found";
    case Status::method_not_allowed: return "405 Method Not Allowed";
    case Status::request_timeout: return "408 Request Timeout";
    case Status::conflict: return "409 Conflict";
    case Status::content_too_large: return "413 Content Too Large";
    case Status::uri_too_long: return "414 URI Too Long";
    case Status::expectation_failed: return "417 Expectation Failed";
    case Status::too_many_requests: return "429 Too Many Requests";
    case Status::headers_too_large: return "431 Request Header Fields Too Large";
    case Status::cancelled: return "499 Cancelled";
    case Status::unavailable: return "503 Service Unavailable\r\nRetry-After: 1";
    case Status::deadline_passed: return "504 Gateway Timeout";
    case Status::internal_error: break;
  }
  return "500 Internal Server Error";
}

// Formatted once a second.
std::string_view date_now() {
  thread_local std::time_t formatted_at = 0;
  thread_local std::array<char, 30> text{};
  if (const std::time_t now = std::time(nullptr); now != formatted_at) {
    formatted_at = now;
    std::tm utc{};
    std::strftime(text.data(), text.size(), "%a, %d %b %Y %H:%M:%S GMT", ::gmtime_r(&now, &utc));
  }
  return {text.data(), text.size() - 1};
}

}  // namespace

void append_head(std::string& out, const Head& head, Framing framing,
                 std::optional<std::size_t> length) {
  out.append("HTTP/1.1 ").append(status_text(head.status));
  out.append("\r\nDate: ").append(date_now());
  out.append("\r\nContent-Type: ").append(head.content_type);
  if (length) {
    const fmt::format_int digits(*length);
    out.append("\r\nContent-Length: ").append(digits.data(), digits.size());
  } else if (!framing.http_1_0) {
    out.append("\r\nTransfer-Encoding: chunked");
  }
  if (!framing.keep_alive) {
    out.append("\r\nConnection: close");
  } else if (framing.http_1_0) {
    out.append("\r\nConnection: keep-alive");
  }
  out.append("\r\n").append(head.extra_lines).append("\r\n");
}

std::string error_body(std::string_view cause) {
  return fmt::format("{{\"error\": {}}}\n", json_string(cause));
}

}  // namespace poollab
