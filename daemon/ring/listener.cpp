#include "daemon/ring/listener.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <thread>

namespace poollab {
namespace {

Fd listen_on(const Address& address) {
  Fd socket(checked(::socket(address.family(), SOCK_STREAM | SOCK_CLOEXEC, 0), "socket"));
  const int on = 1;
  checked(::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on), "setsockopt");
  checked(::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "setsockopt");

  // A killed daemon's ring, and the socket that it holds, outlive the process by a moment.
  const TimePoint give_up = Clock::now() + 1s;
  while (::bind(socket.get(), address.get(), address.size()) != 0) {
    const int error = errno;
    if (error != EADDRINUSE || Clock::now() > give_up) {
      throw std::runtime_error(
          fmt::format("cannot listen on {}: {}; choose another address with --listen",
                      address.text(), errno_text(error)));
    }
    std::this_thread::sleep_for(10ms);
  }
  checked(::listen(socket.get(), 65535), "listen");
  return socket;
}

}  // namespace

Listener::Listener(Loop& loop, const Address& address, std::function<void(Fd)> on_connection)
    : loop_(loop),
      socket_(listen_on(address)),
      address_(Address::of_socket(socket_.get())),
      on_connection_(std::move(on_connection)),
      back_off_(loop.timers()) {
  accept();
}

void Listener::accept() {
  loop_.ring().queue(this, [this](io_uring_sqe* entry) {
    io_uring_prep_multishot_accept(entry, socket_.get(), nullptr, nullptr, SOCK_CLOEXEC);
  });
}

void Listener::complete(const Completion& completion) {
  Fd connection(completion.result);
  if (stopped_) return;
  if (connection) on_connection_(std::move(connection));
  if (completion.more) return;
  // Out of descriptors, accept fails at once every time. Asking again at once would spin.
  back_off_.after(completion.result < 0 ? 20ms : 0ms, [this] { accept(); });
}

// shutdown frees the port now. close would not, while the accept is pending.
void Listener::stop() {
  stopped_ = true;
  back_off_.cancel();
  ::shutdown(socket_.get(), SHUT_RDWR);
}

}  // namespace poollab
