#include "client/launch/seccomp_filter.hpp"

#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <cstring>
#include <memory>
#include <span>

#include "daemon/base/pinned.hpp"
#include "shim/rules/syscalls.hpp"

namespace poollab {
namespace {

// A one-byte message with room for one descriptor.
class Envelope : Pinned {
 public:
  msghdr* message() { return &message_; }

 private:
  char byte_ = 0;
  iovec data_{&byte_, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control_{};
  msghdr message_{.msg_iov = &data_,
                  .msg_iovlen = 1,
                  .msg_control = control_.data(),
                  .msg_controllen = control_.size()};
};

void check_seccomp(int result) {
  if (result < 0) throw_errno("--seccomp: cannot build the filter", -result);
}

}  // namespace

SeccompFilter::SeccompFilter(shim::CallSet calls) {
  // The kernel knows one way to list a directory, whatever libc calls it.
  if ((calls & shim::directory_calls) != 0) calls |= shim::set_of(shim::Call::readdir);
  const std::unique_ptr<void, decltype(&::seccomp_release)> filter(::seccomp_init(SCMP_ACT_ALLOW),
                                                                   ::seccomp_release);
  check_seccomp(::seccomp_attr_set(filter.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW));
  for (const shim::Syscall& syscall : shim::syscalls) {
    if ((calls & shim::set_of(syscall.call)) == 0) continue;
    check_seccomp(
        ::seccomp_rule_add(filter.get(), SCMP_ACT_NOTIFY, static_cast<int>(syscall.number), 0));
  }
  // Exported and loaded by hand, because libseccomp 2.5 cannot ask for WAIT_KILLABLE_RECV.
  const Fd exported(checked(::memfd_create("filter", MFD_CLOEXEC), "memfd_create"));
  check_seccomp(::seccomp_export_bpf(filter.get(), exported.get()));
  program_.resize(BPF_MAXINSNS);
  const ssize_t bytes = checked(
      ::pread(exported.get(), program_.data(), std::span(program_).size_bytes(), 0), "read");
  program_.resize(static_cast<std::size_t>(bytes) / sizeof(sock_filter));
}

bool SeccompFilter::load() {
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return false;  // instead of being root
  // Without WAIT_KILLABLE_RECV any signal would restart or fail a delayed call.
  const sock_fprog program{static_cast<unsigned short>(program_.size()), program_.data()};
  const auto listener = static_cast<int>(::syscall(
      SYS_seccomp, SECCOMP_SET_MODE_FILTER,
      SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, &program));
  if (listener < 0) return false;

  Envelope envelope;
  cmsghdr* const header = CMSG_FIRSTHDR(envelope.message());
  header->cmsg_len = CMSG_LEN(sizeof listener);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &listener, sizeof listener);
  return ::sendmsg(ends_.theirs.get(), envelope.message(), 0) > 0;
}

Fd SeccompFilter::receive_listener() const {
  Envelope envelope;
  if (::recvmsg(ends_.ours.get(), envelope.message(), MSG_CMSG_CLOEXEC) <= 0) return {};
  int listener = -1;
  if (const cmsghdr* header = CMSG_FIRSTHDR(envelope.message()))
    std::memcpy(&listener, CMSG_DATA(header), sizeof listener);
  return Fd(listener);
}

void SeccompFilter::hang_up() const {
  ::shutdown(ends_.theirs.get(), SHUT_WR);
}

}  // namespace poollab
