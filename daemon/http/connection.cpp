#include "daemon/http/connection.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include "daemon/http/http_server.hpp"

namespace poollab {
namespace {

// A client that reads no answers is served no more requests, and may send only so many.
constexpr std::size_t backlog_limit_bytes = std::size_t{256} * 1024;
constexpr std::size_t pipeline_limit_bytes = std::size_t{256} * 1024;

}  // namespace

Connection::Connection(HttpServer& server, Loop& loop, Fd socket)
    : Stream(loop, std::move(socket)), server_(server), last_progress_(loop.now()) {}

void Connection::on_data(std::string_view bytes) {
  if (phase_ != Phase::serving || input_overflowed_) return;
  if (input_.empty()) {
    // Only a request's first bytes count as progress, so a trickle cannot hold a connection.
    if (backlog() == 0) last_progress_ = loop().now();
    input_ = bytes.substr(serve(bytes));
  } else if (input_.size() + bytes.size() <= pipeline_limit_bytes) {
    input_ += bytes;
    serve_buffered();
  } else {
    input_overflowed_ = true;
  }
  flush();
}

void Connection::serve_buffered() {
  input_.erase(0, serve(input_));
  if (input_.empty()) input_.shrink_to_fit();
}

// Serves requests until one is deferred or incomplete. Returns how many bytes it used.
std::size_t Connection::serve(std::string_view bytes) {
  std::size_t used = 0;
  while (phase_ == Phase::serving && pending_ == nullptr && backlog() < backlog_limit_bytes) {
    std::optional<Request> request;
    try {
      if (used < bytes.size()) request = parse_request(bytes.substr(used));
    } catch (const Refusal& refusal) {
      refuse_and_close(refusal.status(), refusal.what(), bytes.substr(used));
      break;
    }
    if (!request) {
      if (input_overflowed_) {
        refuse_and_close(Status::too_many_requests,
                         fmt::format("more than {} KiB of pipelined requests were waiting",
                                     pipeline_limit_bytes / 1024));
      } else if (input_ended_) {
        phase_ = Phase::last_answer;
      }
      break;
    }
    used += request->size;
    framing_ = {request->http_1_0, request->keep_alive, request->method == "HEAD"};
    in_handler_ = true;
    server_.handle(*request, *this);
    in_handler_ = false;
    if (input_ended_ && pending_ != nullptr) pending_->on_client_gone();
  }
  return used;
}

// TCP does not tell a client that left from one that only closed its sending half. Jobs are
// cancelled for both; the second kind still gets every answer.
void Connection::on_end_of_input() {
  input_ended_ = true;
  if (pending_ != nullptr) pending_->on_client_gone();
  serve_buffered();
  flush();
  close_if_finished();
}

void Connection::on_sent() {
  last_progress_ = loop().now();
  if (pending_ != nullptr) {
    pending_->on_backlog(backlog());
    return;
  }
  serve_buffered();
  flush();
  close_if_finished();
}

void Connection::on_closed() {
  if (pending_ != nullptr) pending_->on_client_gone();
  server_.forget(*this);
}

void Connection::close_if_finished() {
  if (phase_ == Phase::serving || backlog() > 0) return;
  if (phase_ == Phase::cut_answer) {
    // HTTP/1.0 has no last chunk to leave out. Only a reset says that the body is not whole.
    const linger reset{1, 0};
    ::setsockopt(fd(), SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    close();
  } else if (input_ended_) {
    close();
  } else if (std::exchange(phase_, Phase::lingering) != Phase::lingering) {
    // Closing with input unread sends a reset, which can destroy the answer on its way.
    ::shutdown(fd(), SHUT_WR);
  }
}

void Connection::close_if_silent_since(TimePoint limit) {
  const bool waits_for_us = pending_ != nullptr && backlog() == 0;
  if (waits_for_us) last_progress_ = loop().now();
  if (last_progress_ > limit) return;
  if (phase_ == Phase::serving && backlog() == 0 && !input_.empty()) {
    refuse_and_close(Status::request_timeout,
                     "the request was still unfinished at --client-idle-ms");
  } else {
    close();
  }
}

void Connection::refuse_and_close(Status status, std::string_view cause, std::string_view request) {
  framing_ = {.head_only = request.starts_with("HEAD ")};
  respond_error(status, cause);
}

void Connection::respond(const Head& head, std::string_view body) {
  constexpr std::size_t head_bytes = 200;
  if (output().empty()) output().reserve(head_bytes + body.size());
  append_head(output(), head, framing_, body.size());
  if (wants_body()) output() += body;
  answered();
}

void Connection::respond_error(Status status, std::string_view cause,
                               std::string_view extra_lines) {
  respond({status, json_text, extra_lines}, error_body(cause));
}

void Connection::begin_stream(const Head& head) {
  if (framing_.http_1_0) framing_.keep_alive = false;
  append_head(output(), head, framing_, std::nullopt);
}

void Connection::stream(std::string_view bytes) {
  if (bytes.empty() || !wants_body()) return;
  if (framing_.http_1_0) {
    output() += bytes;
  } else {
    output().append(fmt::format("{:x}\r\n", bytes.size())).append(bytes).append("\r\n");
  }
  flush();
}

void Connection::finish_stream() {
  if (!framing_.http_1_0 && wants_body()) output() += "0\r\n\r\n";
  answered();
}

void Connection::cut_stream(std::string_view cause) {
  stream(fmt::format("Error: {}\n", cause));
  pending_ = nullptr;
  phase_ = framing_.http_1_0 ? Phase::cut_answer : Phase::last_answer;
}

// The next request is served from on_sent(), or by the loop in serve(), never from inside here.
void Connection::answered() {
  pending_ = nullptr;
  if (!framing_.keep_alive) phase_ = Phase::last_answer;
  if (!in_handler_) flush();  // pipelined answers share one send
  close_if_finished();
}

}  // namespace poollab
