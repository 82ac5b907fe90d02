// The io_uring itself: the one place that hands out submission entries and reads completions.
// Only the thread that made it may touch it.
#pragma once

#include <liburing.h>

#include <cstdint>
#include <string_view>

#include "daemon/base/pages.hpp"
#include "daemon/base/pinned.hpp"

namespace poollab {

struct Completion {
  int result;             // a count or descriptor, or minus errno
  bool more;              // false on an operation's last completion; any multishot one may be
  std::string_view data;  // what a receive got; valid until the handler returns
};

// What an entry's user_data points at. It must live until its last completion, unless the loop
// never turns again.
class Operation : Pinned {
 public:
  virtual void complete(const Completion& completion) = 0;

 protected:
  ~Operation() = default;
};

// An operation that completes by calling a member function of its owner.
template <class Owner, void (Owner::*handler)(const Completion&)>
class MemberOperation final : public Operation {
 public:
  explicit MemberOperation(Owner& owner) : owner_(owner) {}
  void complete(const Completion& completion) override { (owner_.*handler)(completion); }

 private:
  Owner& owner_;
};

class Ring : Pinned {
 public:
  // Throws, with the cause and the remedy, where io_uring is unavailable.
  Ring();
  ~Ring();

  // Queues the entry that `prepare` fills in. The kernel sees it at the next submit.
  // With no operation, the completion is dropped.
  template <class Prepare>
  void queue(Operation* operation, Prepare prepare) {
    io_uring_sqe* entry = next_entry();
    prepare(entry);
    io_uring_sqe_set_data(entry, operation);
  }

  // A multishot receive. The kernel picks one of the ring's buffers only when bytes arrive, so an
  // idle connection holds none.
  void queue_receive(Operation& operation, int fd);

  void submit();
  void submit_and_wait();
  bool has_news() const;
  void handle_completions();

 private:
  static constexpr unsigned buffer_count = 512;
  static constexpr unsigned buffer_bytes = 8192;

  io_uring_sqe* next_entry();
  char* buffer(std::uint16_t id) const { return &buffers_[std::size_t{id} * buffer_bytes]; }
  void provide_buffer(std::uint16_t id);

  Pages<char> buffers_{std::size_t{buffer_count} * buffer_bytes};
  Pages<io_uring_buf> provided_{buffer_count};
  io_uring ring_{};
};

}  // namespace poollab
