#include "client/launch/relay.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>

namespace poollab {
namespace {

// For each signal number that it is sent, answers whether it has had that signal.
[[noreturn]] void be_a_witness(int socket) {
  ::prctl(PR_SET_NAME, "signal-witness");
  ::dup2(socket, 0);
  ::close_range(1, ~0U, 0);
  for (int signal = 0; ::read(0, &signal, sizeof signal) > 0;) {
    sigset_t asked{};
    ::sigaddset(&asked, signal);
    const timespec moment{0, 2'000'000};
    const bool had_it = ::sigtimedwait(&asked, nullptr, &moment) == signal;
    ::send(0, &had_it, sizeof had_it, MSG_NOSIGNAL);
  }
  ::_exit(0);
}

}  // namespace

Relay::Relay() {
  sigset_t relayed{};
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2})
    ::sigaddset(&relayed, signal);
  ::sigprocmask(SIG_BLOCK, &relayed, &mask_before_);
  signals_ = Fd(checked(::signalfd(-1, &relayed, SFD_CLOEXEC), "signalfd"));

  SocketPair ends;
  witness_ = checked(::fork(), "fork");
  if (witness_ == 0) be_a_witness(ends.theirs.get());
  to_witness_ = std::move(ends.ours);
}

Relay::~Relay() {
  ::kill(witness_, SIGKILL);
  ::waitpid(witness_, nullptr, 0);
}

void Relay::restore_mask() const {
  ::sigprocmask(SIG_SETMASK, &mask_before_, nullptr);
}

bool Relay::went_to_the_group(int signal) const {
  bool had_it = false;
  return ::send(to_witness_.get(), &signal, sizeof signal, MSG_NOSIGNAL) > 0 &&
         ::read(to_witness_.get(), &had_it, sizeof had_it) > 0 && had_it;
}

Relay::Event Relay::wait_for(int fd, const Child& program, int timeout_ms) const {
  for (;;) {
    std::array<pollfd, 2> watched{{{fd, POLLIN, 0}, {signals_.get(), POLLIN, 0}}};
    if (::poll(watched.data(), watched.size(), timeout_ms) == 0) return Event::timeout;
    if (watched[0].revents != 0) return Event::ready;
    signalfd_siginfo received{};
    if (watched[1].revents == 0 || ::read(signals_.get(), &received, sizeof received) < 0) continue;
    const auto signal = static_cast<int>(received.ssi_signo);
    if (!went_to_the_group(signal) || ::getpgid(program.pid()) != ::getpgrp()) program.send(signal);
    if (signal == SIGINT || signal == SIGTERM) return Event::interrupt;
  }
}

}  // namespace poollab
