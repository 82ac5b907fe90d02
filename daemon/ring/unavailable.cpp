#include "daemon/ring/unavailable.hpp"

#include <fmt/format.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include <cstring>
#include <fstream>

#include "daemon/base/fd.hpp"

namespace poollab {
namespace {

struct Diagnosis {
  std::string cause;
  std::string remedy;
};

Diagnosis diagnose(int error, const Machine& machine) {
  const bool denied = error == EPERM || error == EACCES;
  if (error == EPERM && machine.io_uring_disabled != 0) {
    return {fmt::format("the sysctl kernel.io_uring_disabled is {}", machine.io_uring_disabled),
            "sudo sysctl kernel.io_uring_disabled=0"};
  }
  if ((denied || error == ENOSYS) && machine.seccomp_filtered) {
    return {"a seccomp filter denies it, as the default ones of Docker 25+ and Podman do",
            "start the container with --security-opt seccomp=unconfined, or with a profile that "
            "allows io_uring_setup, io_uring_enter and io_uring_register"};
  }
  if (::strverscmp(machine.kernel_release.c_str(), "6.1") < 0) {
    return {fmt::format("this kernel is {}; gVisor and WSL 1 also report an old one",
                        machine.kernel_release),
            "use Linux 6.1 or later, in a virtual machine if need be (on WSL 2: wsl --update)"};
  }
  if (error == ENOSYS) {
    return {"this kernel, or a sandbox such as gVisor, has no io_uring",
            "use a kernel built with CONFIG_IO_URING, outside the sandbox"};
  }
  if (error == ENOMEM && machine.memlock_bytes) {
    return {fmt::format("locked memory is limited to {} KiB", *machine.memlock_bytes / 1024),
            "raise it: ulimit -l 65536, or for Docker --ulimit memlock=67108864"};
  }
  if (denied) {
    return {"a security module such as SELinux or AppArmor may deny it",
            "look for the denial in the output of: sudo dmesg"};
  }
  return {"the kernel refused the ring",
          "check the limits that 'ulimit -a' shows, and free memory"};
}

}  // namespace

Machine inspect_machine() {
  Machine machine;
  utsname system{};
  if (::uname(&system) == 0) machine.kernel_release = system.release;
  std::ifstream("/proc/sys/kernel/io_uring_disabled") >> machine.io_uring_disabled;
  machine.seccomp_filtered = ::prctl(PR_GET_SECCOMP) == SECCOMP_MODE_FILTER;
  rlimit limit{};
  if (::getrlimit(RLIMIT_MEMLOCK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    machine.memlock_bytes = limit.rlim_cur;
  }
  return machine;
}

std::string explain_unavailable_ring(int error, const Machine& machine) {
  const auto [cause, remedy] = diagnose(error, machine);
  return fmt::format("io_uring is unavailable ({})\n  cause:  {}\n  remedy: {}", errno_text(error),
                     cause, remedy);
}

}  // namespace poollab
