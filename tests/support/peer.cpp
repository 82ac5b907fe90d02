#include "tests/support/peer.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include "daemon/http/parser.hpp"

namespace poollab {
namespace {

class ResponseParser final : public Parser<false> {
 public:
  explicit ResponseParser(Response& response) : response_(response) { body_limit(UINT64_MAX); }

 private:
  void on_status(int status) override { response_.status = status; }
  void on_field(Field /*field*/, Text name, std::string_view value) override {
    response_.headers[name] = value;
  }
  void on_body(std::string_view bytes) override { response_.body += bytes; }

  Response& response_;
};

}  // namespace

Peer::Peer(const Address& address)
    : socket_(checked(::socket(address.family(), SOCK_STREAM | SOCK_CLOEXEC, 0), "socket")) {
  const timeval limit{60, 0};
  const int on = 1;
  ::setsockopt(fd(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  ::setsockopt(fd(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
  ::setsockopt(fd(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  // The fuzzer's own timer interrupts calls.
  while (::connect(fd(), address.get(), address.size()) != 0 && errno != EISCONN) {
    if (errno != EINTR && errno != EALREADY) throw_errno("connect");
  }
}

bool Peer::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::send(fd(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

std::string Peer::request(std::string_view target, std::string_view method) {
  return fmt::format("{} {} HTTP/1.1\r\nHost: localhost\r\n\r\n", method, target);
}

Peer& Peer::ask(std::string_view target, std::string_view method) {
  send(request(target, method));
  return *this;
}

bool Peer::receive() {
  thread_local std::array<char, 65536> block{};
  ssize_t count = 0;
  while ((count = ::recv(fd(), block.data(), block.size(), 0)) < 0 && errno == EINTR) {
  }
  if (count < 0 && errno == EAGAIN) throw std::runtime_error("the daemon went silent");
  if (count > 0) unread_.append(block.data(), static_cast<std::size_t>(count));
  was_reset_ |= count < 0;
  return count > 0;
}

void Peer::wait_for_bytes() {
  if (unread_.empty() && !receive()) throw std::runtime_error("the daemon hung up");
}

Response Peer::read(bool head_only) {
  Response response;
  ResponseParser parser(response);
  parser.skip(head_only);
  for (;;) {
    std::string_view rest = unread_;
    if (const auto error = parser.feed(rest))
      throw std::runtime_error("a malformed response: " + error.message());
    unread_.erase(0, unread_.size() - rest.size());
    if (parser.is_done() || !receive()) break;
  }
  response.whole =
      parser.is_done() || (parser.is_header_done() && parser.need_eof() && !was_reset_);
  return response;
}

bool Peer::has_answer() const {
  pollfd readable{fd(), POLLIN, 0};
  return !unread_.empty() || ::poll(&readable, 1, 0) == 1;
}

void Peer::reset() {
  const linger abort{1, 0};
  ::setsockopt(fd(), SOL_SOCKET, SO_LINGER, &abort, sizeof abort);
  close();
}

}  // namespace poollab
