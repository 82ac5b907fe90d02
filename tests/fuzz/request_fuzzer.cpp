// Sends any bytes to a whole daemon in this process. It must answer in HTTP, never with a 500, and
// close.
#include <future>
#include <thread>

#include "daemon/server/routes.hpp"
#include "tests/support/peer.hpp"

namespace poollab {
namespace {

Address start_daemon() {
  static std::promise<Address> listening;
  std::thread([] {
    Server server({.listen = Address::resolve("127.0.0.1:0", "").front(), .root = "shim"});
    add_routes(server);
    listening.set_value(server.address());
    server.run();
  }).detach();
  return listening.get_future().get();
}

void fuzz(std::string_view bytes) {
  static const Address address = start_daemon();
  const Peer peer(address);
  const std::size_t cut = bytes.size() * 2 / 3;
  peer.send(bytes.substr(0, cut));
  peer.send(bytes.substr(cut));
  ::shutdown(peer.fd(), SHUT_WR);

  std::string answer;
  static std::array<char, 65536> block;
  ssize_t count = 0;
  while ((count = ::recv(peer.fd(), block.data(), block.size(), 0)) != 0) {
    if (count < 0 && errno == EAGAIN) std::abort();
    if (count < 0 && errno != EINTR) break;
    if (count > 0) answer.append(block.data(), static_cast<std::size_t>(count));
  }
  if (!answer.empty() && !answer.starts_with("HTTP/1.1 ")) std::abort();
  if (answer.find("500 Internal Server Error\r\n") != std::string::npos) std::abort();
}

}  // namespace
}  // namespace poollab

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  poollab::fuzz({data, size});
  return 0;
}
