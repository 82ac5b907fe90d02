// A connected socket on the ring: bytes in, bytes out in order, and a close that waits for the
// kernel to let go. HTTP connections and worker processes are both streams. Loop thread only.
#pragma once

#include <string>
#include <string_view>

#include "daemon/base/fd.hpp"
#include "daemon/ring/loop.hpp"

namespace poollab {

class Stream : Pinned {
 public:
  Stream(Loop& loop, Fd socket);
  virtual ~Stream();

  // Bytes written and not yet taken by the kernel.
  std::size_t backlog() const { return waiting_.size() + sending_.size() - sent_; }

  // Drops whatever is unsent. on_closed() follows, in a later turn.
  void close();

 protected:
  // Append here, then flush().
  std::string& output() { return waiting_; }
  void flush();

  int fd() const { return socket_.get(); }
  Loop& loop() const { return loop_; }
  bool is_closing() const { return closing_; }

  virtual void on_data(std::string_view bytes) = 0;
  // The peer will send no more. It may still be reading.
  virtual void on_end_of_input() { close(); }
  virtual void on_sent() {}
  // The last call: no operation is left, so the stream may now be destroyed.
  virtual void on_closed() = 0;

 private:
  void receive();
  void send();
  void received(const Completion& completion);
  void sent(const Completion& completion);
  void cancelled(const Completion& completion);
  void operation_ended();

  Loop& loop_;
  Fd socket_;
  std::uint8_t operations_ = 0;
  bool closing_ = false;
  std::string waiting_;
  std::string sending_;  // lent to the kernel, so nothing may append to it
  std::size_t sent_ = 0;
  MemberOperation<Stream, &Stream::received> receive_{*this};
  MemberOperation<Stream, &Stream::sent> send_{*this};
  MemberOperation<Stream, &Stream::cancelled> cancel_{*this};
};

}  // namespace poollab
