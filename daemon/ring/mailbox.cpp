#include "daemon/ring/mailbox.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <mutex>

namespace poollab {

Mailbox::Mailbox(Ring& ring)
    : ring_(ring), doorbell_(checked(::eventfd(0, EFD_CLOEXEC), "eventfd")) {
  listen();
}

// Each write to the eventfd gives a completion, so its counter never needs reading.
void Mailbox::listen() {
  ring_.queue(this, [this](io_uring_sqe* entry) {
    io_uring_prep_poll_multishot(entry, doorbell_.get(), POLLIN);
  });
}

void Mailbox::complete(const Completion& completion) {
  if (!completion.more) listen();
}

// The poster sets has_mail_ and then reads asleep_; the loop sets asleep_ and then reads
// has_mail_. Whichever is second sees the other, so no wake-up is lost.
void Mailbox::post(Task task) {
  {
    const std::scoped_lock lock(mutex_);
    mail_.push_back(std::move(task));
    if (mail_.size() > 1) return;
    has_mail_ = true;
  }
  if (asleep_) ::eventfd_write(doorbell_.get(), 1);
}

void Mailbox::sleep() {
  asleep_ = true;
  if (has_mail_) {
    ring_.submit();
  } else {
    ring_.submit_and_wait();
  }
  asleep_ = false;
}

void Mailbox::deliver() {
  if (!has_mail_) return;
  {
    const std::scoped_lock lock(mutex_);
    delivering_.swap(mail_);
    has_mail_ = false;
  }
  for (const Task& task : delivering_) task();
  delivering_.clear();
}

}  // namespace poollab
