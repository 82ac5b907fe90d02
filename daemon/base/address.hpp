// A TCP address, read from and written as HOST:PORT.
#pragma once

#include <sys/socket.h>

#include <string>
#include <string_view>
#include <vector>

namespace poollab {

class Address {
 public:
  // Every address of the host, IPv4 first. Throws BadInput, starting with `what`.
  static std::vector<Address> resolve(std::string_view host_and_port, std::string_view what);
  static Address of_socket(int fd);

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage_); }
  socklen_t size() const { return size_; }
  int family() const { return storage_.ss_family; }
  std::string text() const;

 private:
  sockaddr_storage storage_{};
  socklen_t size_ = sizeof storage_;
};

// Whether "HOST" or "HOST:PORT" can only mean this machine. Asks no name server.
bool names_loopback(std::string_view authority);

}  // namespace poollab
