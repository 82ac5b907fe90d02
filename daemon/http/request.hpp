// A request, parsed by Boost.Beast from bytes already received. No I/O here.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace poollab {

inline constexpr std::size_t request_limit_bytes = std::size_t{32} * 1024;

// The views point into the bytes that were parsed, and die with the handler's call.
struct Request {
  std::string_view method;
  std::string_view path;
  std::string_view query;
  std::string body;
  std::optional<std::string> host;
  std::optional<std::string> origin;
  bool cross_site = false;  // a browser says that another site's page sent it
  bool http_1_0 = false;
  bool keep_alive = false;
  std::size_t size = 0;
};

// The first request in `bytes`, or nothing if it is not all there yet. Throws Refusal.
std::optional<Request> parse_request(std::string_view bytes);

}  // namespace poollab
