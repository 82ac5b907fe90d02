#include "daemon/ring/stop_signals.hpp"

#include <sys/signalfd.h>

namespace poollab {

StopSignals::StopSignals(Loop& loop, Task on_signal)
    : loop_(loop), on_signal_(std::move(on_signal)) {
  ::sigemptyset(&signals_);
  ::sigaddset(&signals_, SIGINT);
  ::sigaddset(&signals_, SIGTERM);
  // A blocked signal is queued even when it is ignored, which would defeat nohup.
  struct sigaction hangup{};
  ::sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) ::sigaddset(&signals_, SIGHUP);

  ::pthread_sigmask(SIG_BLOCK, &signals_, &mask_before_);
  fd_ = Fd(checked(::signalfd(-1, &signals_, SFD_CLOEXEC | SFD_NONBLOCK), "signalfd"));
  listen();
}

StopSignals::~StopSignals() {
  ::pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr);
}

void StopSignals::listen() {
  watch_.when_readable(loop_, fd_.get(), [this] {
    signalfd_siginfo signal{};
    const bool got_one = ::read(fd_.get(), &signal, sizeof signal) > 0;
    listen();
    if (!got_one) return;
    heard_ = true;
    on_signal_();
  });
}

bool StopSignals::arrived() const {
  sigset_t pending{};
  ::sigpending(&pending);
  return heard_ || ::sigismember(&pending, SIGINT) == 1 || ::sigismember(&pending, SIGTERM) == 1 ||
         ::sigismember(&pending, SIGHUP) == 1;
}

}  // namespace poollab
