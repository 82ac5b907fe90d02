#include "daemon/http/http_server.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "daemon/base/text.hpp"

namespace poollab {
namespace {

// Any web page can make a browser send requests here. The browser says so in its headers, unless
// the page's own name has been pointed at this machine, and then Host gives it away.
void refuse_web_pages(const Request& request, bool local_only) {
  if (local_only && request.host && !names_loopback(*request.host)) {
    throw Refusal(Status::forbidden,
                  fmt::format("the Host {} is not this machine; use localhost or 127.0.0.1",
                              quote(*request.host)));
  }
  const bool foreign_origin =
      request.origin && *request.origin != "http://" + request.host.value_or("");
  if (request.cross_site || foreign_origin) {
    throw Refusal(Status::forbidden,
                  "requests from other sites' pages are refused; type the "
                  "address into the browser instead");
  }
}

}  // namespace

HttpServer::HttpServer(Loop& loop, const Address& address, ConnectionLimits limits, Handler handler)
    : loop_(loop),
      limits_(limits),
      handler_(std::move(handler)),
      listener_(loop, address, [this](Fd socket) { admit(std::move(socket)); }),
      local_only_(names_loopback(listener_.address().text())),
      sweep_(loop.timers()) {}

void HttpServer::admit(Fd socket) {
  // A refused client gets time to read why, so it needs a place too; but only a few do.
  constexpr std::size_t places_for_refusals = 256;
  if (connections_.size() >= limits_.count + places_for_refusals) return;

  Connection& connection = connections_.emplace_front(*this, loop_, std::move(socket));
  connection.place_ = connections_.begin();
  if (connections_.size() > limits_.count) {
    connection.refuse_and_close(
        Status::unavailable,
        fmt::format("too many connections: --connection-limit is {}", limits_.count));
  }
  sweep_later();
}

void HttpServer::handle(const Request& request, Connection& connection) {
  try {
    refuse_web_pages(request, local_only_);
    handler_(request, connection);
  } catch (const Refusal& refusal) {
    connection.respond_error(refusal.status(), refusal.what());
  } catch (const std::exception& error) {
    connection.respond_error(Status::internal_error, error.what());
  }
}

// One timer for all connections, and none when there are none.
void HttpServer::sweep_later() {
  if (sweep_.is_set() || connections_.empty()) return;
  sweep_.after(limits_.idle / 4, [this] {
    for (Connection& connection : connections_) {
      connection.close_if_silent_since(loop_.now() - limits_.idle);
    }
    sweep_later();
  });
}

bool HttpServer::has_unsent_answers() const {
  return std::ranges::any_of(connections_, [](const Connection& c) { return c.backlog() > 0; });
}

}  // namespace poollab
