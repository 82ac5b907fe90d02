#include "daemon/ring/ring.hpp"

#include <atomic>
#include <stdexcept>

#include "daemon/base/fd.hpp"
#include "daemon/ring/unavailable.hpp"

namespace poollab {
namespace {

constexpr unsigned submission_entries = 512;
constexpr unsigned completion_entries = 4096;
constexpr std::uint16_t buffer_group = 0;

void check_enter(int result) {
  // These three only ask for another try, which the next turn is.
  if (result >= 0 || result == -EINTR || result == -EAGAIN || result == -EBUSY) return;
  throw_errno("io_uring_enter", -result);
}

[[noreturn]] void throw_unavailable(int error) {
  throw std::runtime_error(explain_unavailable_ring(error, inspect_machine()));
}

}  // namespace

Ring::Ring() {
  io_uring_params params{};
  // The kernel finishes operations only when this thread asks, in batches, and raises a flag when
  // some are ready.
  params.flags = IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN |
                 IORING_SETUP_TASKRUN_FLAG | IORING_SETUP_SUBMIT_ALL | IORING_SETUP_CQSIZE;
  params.cq_entries = completion_entries;
  if (const int result = io_uring_queue_init_params(submission_entries, &ring_, &params)) {
    throw_unavailable(-result);
  }

  io_uring_buf_reg registration{};
  registration.ring_addr = reinterpret_cast<std::uintptr_t>(provided_.items().data());
  registration.ring_entries = buffer_count;
  registration.bgid = buffer_group;
  if (const int result = io_uring_register_buf_ring(&ring_, &registration, 0)) {
    io_uring_queue_exit(&ring_);
    throw_unavailable(-result);
  }
  for (std::uint16_t id = 0; id < buffer_count; ++id) provide_buffer(id);
}

Ring::~Ring() {
  io_uring_queue_exit(&ring_);
}

io_uring_sqe* Ring::next_entry() {
  for (;;) {
    if (io_uring_sqe* entry = io_uring_get_sqe(&ring_)) return entry;
    submit();
  }
}

void Ring::provide_buffer(std::uint16_t id) {
  auto* const provided = reinterpret_cast<io_uring_buf_ring*>(provided_.items().data());
  io_uring_buf_ring_add(provided, buffer(id), buffer_bytes, id,
                        io_uring_buf_ring_mask(buffer_count), 0);
  io_uring_buf_ring_advance(provided, 1);
}

void Ring::queue_receive(Operation& operation, int fd) {
  queue(&operation, [fd](io_uring_sqe* entry) {
    io_uring_prep_recv_multishot(entry, fd, nullptr, 0, 0);
    entry->flags |= IOSQE_BUFFER_SELECT;
    entry->buf_group = buffer_group;
  });
}

void Ring::submit() {
  check_enter(io_uring_submit(&ring_));
}

void Ring::submit_and_wait() {
  check_enter(io_uring_submit_and_wait(&ring_, 1));
}

bool Ring::has_news() const {
  const unsigned flags = std::atomic_ref(*ring_.sq.kflags).load(std::memory_order_relaxed);
  return (flags & (IORING_SQ_TASKRUN | IORING_SQ_CQ_OVERFLOW)) != 0 ||
         io_uring_cq_ready(&ring_) > 0;
}

void Ring::handle_completions() {
  // Only those that are ready now, so that a flood cannot keep the rest of the turn waiting.
  for (unsigned left = io_uring_cq_ready(&ring_); left > 0; --left) {
    io_uring_cqe* entry = nullptr;
    if (io_uring_peek_cqe(&ring_, &entry) != 0) return;
    auto* const operation = static_cast<Operation*>(io_uring_cqe_get_data(entry));
    Completion completion{entry->res, (entry->flags & IORING_CQE_F_MORE) != 0, {}};
    const bool has_buffer = (entry->flags & IORING_CQE_F_BUFFER) != 0;
    const auto id = static_cast<std::uint16_t>(entry->flags >> IORING_CQE_BUFFER_SHIFT);
    io_uring_cqe_seen(&ring_, entry);

    if (has_buffer && completion.result > 0) {
      completion.data = {buffer(id), static_cast<std::size_t>(completion.result)};
    }
    if (operation != nullptr) operation->complete(completion);
    if (has_buffer) provide_buffer(id);
  }
}

}  // namespace poollab
