#include "daemon/ring/stream.hpp"

#include <sys/socket.h>

namespace poollab {

Stream::Stream(Loop& loop, Fd socket) : loop_(loop), socket_(std::move(socket)) {
  receive();
}

// A pending operation keeps a socket open after close(2), and the peer would hear nothing.
Stream::~Stream() {
  if (operations_ > 0) ::shutdown(fd(), SHUT_RDWR);
}

void Stream::receive() {
  ++operations_;
  loop_.ring().queue_receive(receive_, fd());
}

void Stream::received(const Completion& completion) {
  // With ENOBUFS the bytes are still in the socket. This turn gives the buffers back.
  const bool healthy = completion.result > 0 || completion.result == -ENOBUFS;
  if (!closing_) {
    if (completion.result > 0) on_data(completion.data);
    if (completion.result == 0) on_end_of_input();
    if (completion.result < 0 && !healthy) close();
  }
  if (completion.more) return;
  if (healthy && !closing_) receive();
  operation_ended();
}

// One send at a time: two in flight may reach the socket in either order.
void Stream::flush() {
  if (closing_ || !sending_.empty() || waiting_.empty()) return;
  sending_.swap(waiting_);
  send();
}

void Stream::send() {
  ++operations_;
  loop_.ring().queue(&send_, [this](io_uring_sqe* entry) {
    io_uring_prep_send(entry, fd(), &sending_[sent_], sending_.size() - sent_, MSG_NOSIGNAL);
  });
}

void Stream::sent(const Completion& completion) {
  if (completion.result <= 0) close();
  if (!closing_) {
    sent_ += static_cast<std::size_t>(completion.result);
    if (sent_ < sending_.size()) {
      send();
    } else {
      std::string().swap(sending_);  // an idle stream holds no memory
      sent_ = 0;
      flush();
    }
    on_sent();
  }
  operation_ended();
}

void Stream::close() {
  if (std::exchange(closing_, true)) return;
  // By operation, not by descriptor: the kernel finds those in a hash table, without a search.
  const auto cancel = [this](Operation* target) {
    ++operations_;
    loop_.ring().queue(&cancel_,
                       [target](io_uring_sqe* entry) { io_uring_prep_cancel(entry, target, 0); });
  };
  cancel(&receive_);
  if (!sending_.empty()) cancel(&send_);
}

void Stream::cancelled(const Completion& /*completion*/) {
  operation_ended();
}

void Stream::operation_ended() {
  if (--operations_ == 0 && closing_) on_closed();
}

}  // namespace poollab
