#include "daemon/http/request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "daemon/base/errors.hpp"
#include "daemon/http/parser.hpp"

namespace poollab {
namespace {

namespace http = boost::beast::http;
constexpr auto npos = std::string_view::npos;

class RequestParser final : public Parser<true> {
 public:
  explicit RequestParser(Request& request) : request_(request) {
    header_limit(request_limit_bytes + 1);
    body_limit(request_limit_bytes);
  }

  // RFC 9112, sections 3.2 and 6.3; RFC 9110, section 10.1.1.
  void check_head() const {
    if (hosts_ > 1) throw BadInput("the request has more than one Host header");
    if (hosts_ == 0 && !request_.http_1_0) throw BadInput("HTTP/1.1 needs a Host header");
    if (!request_.path.empty() && !request_.path.starts_with('/')) {
      throw BadInput("the request's target must begin with / or http://");
    }
    if (expects_ && !is_done()) {
      throw Refusal(Status::expectation_failed, "send the body with the request, without Expect");
    }
    if (other_coding_ || (chunked() && request_.http_1_0)) {
      throw BadInput("the only Transfer-Encoding understood is HTTP/1.1's chunked");
    }
  }

 private:
  void on_request_line(std::string_view method, std::string_view target, int version) override {
    request_.method = method;
    request_.http_1_0 = version == 10;
    if (constexpr std::string_view scheme = "http://";
        boost::beast::iequals(target.substr(0, scheme.size()), scheme)) {
      target.remove_prefix(scheme.size());
      const std::size_t end = std::min(target.find_first_of("/?"), target.size());
      request_.host = target.substr(0, end);
      target.remove_prefix(end);
    }
    const std::size_t mark = target.find('?');
    request_.path = target.substr(0, mark);
    if (mark != npos) request_.query = target.substr(mark + 1);
  }

  void on_field(Field field, Text name, std::string_view value) override {
    if (field == Field::host) {
      ++hosts_;
      if (!request_.host) request_.host = value;
    } else if (field == Field::origin) {
      request_.origin = value;
    } else if (field == Field::transfer_encoding) {
      other_coding_ |= !boost::beast::iequals(value, "chunked");
    } else if (field == Field::expect) {
      expects_ = !request_.http_1_0;
    } else if (boost::beast::iequals(name, "Sec-Fetch-Site")) {
      request_.cross_site = value != "same-origin" && value != "none";
    }
  }

  void on_body(std::string_view bytes) override { request_.body += bytes; }

  Request& request_;
  int hosts_ = 0;
  bool other_coding_ = false;
  bool expects_ = false;
};

Refusal too_large(Status status, std::string_view part) {
  return {status, fmt::format("the request's {} too long: a whole request may have {} KiB", part,
                              request_limit_bytes / 1024)};
}

BadInput malformed(const RequestParser::Error& error) {
  const char* hint = "";
  if (error == http::error::bad_version) {
    hint = "; HTTP/1.1 and 1.0 are spoken, lines end in CR LF, and a space in a URL is %20";
  }
  if (error == http::error::bad_method) hint = "; if this was https://, use http://";
  return BadInput(fmt::format("malformed HTTP request: {}{}", error.message(), hint));
}

}  // namespace

std::optional<Request> parse_request(std::string_view bytes) {
  const std::string_view window = bytes.substr(0, request_limit_bytes);
  std::string_view rest = window;
  while (rest.starts_with("\r\n")) rest.remove_prefix(2);

  Request request;
  RequestParser parser(request);
  const auto error = parser.feed(rest);
  if (error == http::error::body_limit) throw too_large(Status::content_too_large, "body is");
  if (error) throw malformed(error);
  if (parser.is_header_done()) parser.check_head();
  if (parser.is_done()) {
    request.keep_alive = parser.keep_alive();
    request.size = window.size() - rest.size();
    return request;
  }

  if (!parser.is_header_done() && window.find("\n\n") != npos) {
    throw BadInput("malformed HTTP request: lines must end in CR LF, not LF alone");
  }
  if (window.size() < request_limit_bytes) return std::nullopt;
  if (parser.is_header_done()) throw too_large(Status::content_too_large, "body is");
  if (window.find('\n') == npos) throw too_large(Status::uri_too_long, "URL is");
  throw too_large(Status::headers_too_large, "headers are");
}

}  // namespace poollab
