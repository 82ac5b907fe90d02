// A client that can misbehave: a blocking socket that sends any bytes, and reads when told to.
#pragma once

#include <map>

#include "daemon/base/address.hpp"
#include "daemon/base/fd.hpp"

namespace poollab {

struct Response {
  int status = 0;  // 0 if the connection ended first
  std::map<std::string, std::string> headers;
  std::string body;
  bool whole = false;
};

class Peer {
 public:
  explicit Peer(const Address& address);

  int fd() const { return socket_.get(); }
  // False if the daemon has closed the connection.
  bool send(std::string_view bytes) const;
  Peer& ask(std::string_view target, std::string_view method = "GET");
  static std::string request(std::string_view target, std::string_view method = "GET");

  // These throw if nothing comes for far too long.
  Response read(bool head_only = false);
  bool is_closed() { return unread_.empty() && !receive(); }
  void wait_for_bytes();

  bool has_answer() const;
  void close() { socket_.reset(); }
  void reset();

 private:
  bool receive();

  Fd socket_;
  std::string unread_;
  bool was_reset_ = false;
};

}  // namespace poollab
