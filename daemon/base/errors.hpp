// The two errors that are somebody's mistake or bad luck, not a bug.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace poollab {

enum class Status : std::uint16_t {
  ok = 200,
  bad_request = 400,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  request_timeout = 408,
  conflict = 409,
  content_too_large = 413,
  uri_too_long = 414,
  expectation_failed = 417,
  too_many_requests = 429,
  headers_too_large = 431,
  cancelled = 499,
  internal_error = 500,
  unavailable = 503,
  deadline_passed = 504,
};

// A request cannot be served. The message goes to its client.
class Refusal : public std::runtime_error {
 public:
  Refusal(Status status, const std::string& cause) : std::runtime_error(cause), status_(status) {}
  Status status() const { return status_; }

 private:
  Status status_;
};

// Something typed is wrong: 400 in a request, exit status 2 on a command line.
class BadInput : public Refusal {
 public:
  explicit BadInput(const std::string& cause) : Refusal(Status::bad_request, cause) {}
};

}  // namespace poollab
