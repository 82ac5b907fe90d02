#include "daemon/base/address.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netdb.h>
#include <strings.h>

#include <array>
#include <cstring>
#include <memory>

#include "daemon/base/errors.hpp"
#include "daemon/base/fd.hpp"
#include "daemon/base/numbers.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

struct Authority {
  std::string host;
  std::string_view port;
};

Authority split(std::string_view text) {
  std::string_view port;
  const std::size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && !text.ends_with(']')) {
    port = text.substr(colon + 1);
    text = text.substr(0, colon);
  }
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  return {std::string(text), port};
}

}  // namespace

std::vector<Address> Address::resolve(std::string_view host_and_port, std::string_view what) {
  const auto [host, port] = split(trim(host_and_port));
  if (host.empty() || port.empty()) {
    throw BadInput(
        fmt::format("{}: {} is not HOST:PORT, such as 127.0.0.1:8000", what, quote(host_and_port)));
  }
  const std::string service = std::to_string(parse_integer(port, {0, 65535}, what));
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (const int error = ::getaddrinfo(host.c_str(), service.c_str(), &hints, &first)) {
    throw BadInput(fmt::format("{}: {}: {}", what, quote(host), ::gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(first, ::freeaddrinfo);

  std::vector<Address> addresses;
  for (const addrinfo* found = first; found != nullptr; found = found->ai_next) {
    Address address;
    address.size_ = found->ai_addrlen;
    std::memcpy(&address.storage_, found->ai_addr, found->ai_addrlen);
    addresses.insert(found->ai_family == AF_INET ? addresses.begin() : addresses.end(), address);
  }
  return addresses;
}

Address Address::of_socket(int fd) {
  Address address;
  checked(::getsockname(fd, reinterpret_cast<sockaddr*>(&address.storage_), &address.size_),
          "getsockname");
  return address;
}

std::string Address::text() const {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  ::getnameinfo(get(), size_, host.data(), host.size(), port.data(), port.size(),
                NI_NUMERICHOST | NI_NUMERICSERV);
  return family() == AF_INET6 ? fmt::format("[{}]:{}", host.data(), port.data())
                              : fmt::format("{}:{}", host.data(), port.data());
}

bool names_loopback(std::string_view authority) {
  const std::string host = split(authority).host;
  in_addr v4{};
  if (::inet_pton(AF_INET, host.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
  in6_addr v6{};
  if (::inet_pton(AF_INET6, host.c_str(), &v6) == 1) {
    return IN6_IS_ADDR_LOOPBACK(&v6) ||
           (IN6_IS_ADDR_V4MAPPED(&v6) && v6.s6_addr[12] == IN_LOOPBACKNET);
  }
  return ::strcasecmp(host.c_str(), "localhost") == 0;
}

}  // namespace poollab
