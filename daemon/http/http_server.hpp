// Accepts connections, owns them, and hands each request to one handler. Loop thread only.
#pragma once

#include <functional>
#include <list>

#include "daemon/http/connection.hpp"
#include "daemon/ring/listener.hpp"

namespace poollab {

// A Refusal that it throws becomes the answer.
using Handler = std::function<void(const Request&, Connection&)>;

struct ConnectionLimits {
  std::size_t count = 16384;
  Duration idle = 5min;  // silent between requests, slow to send one, or not reading
};

class HttpServer : Pinned {
 public:
  HttpServer(Loop& loop, const Address& address, ConnectionLimits limits, Handler handler);

  const Address& address() const { return listener_.address(); }
  std::size_t connection_count() const { return connections_.size(); }
  void stop_listening() { listener_.stop(); }
  bool has_unsent_answers() const;

 private:
  friend Connection;
  void admit(Fd socket);
  void handle(const Request& request, Connection& connection);
  void forget(Connection& connection) { connections_.erase(connection.place_); }
  void sweep_later();

  Loop& loop_;
  ConnectionLimits limits_;
  Handler handler_;
  std::list<Connection> connections_;
  Listener listener_;
  bool local_only_;
  Timer sweep_;
};

}  // namespace poollab
