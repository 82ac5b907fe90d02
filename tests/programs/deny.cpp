// deny SYSCALL ERRNO PROGRAM... runs a program with one system call failing, as a container does.
#include <seccomp.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string_view>

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  const unsigned error = std::string_view(argv[2]) == "ENOSYS" ? ENOSYS : EPERM;
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(error), seccomp_syscall_resolve_name(argv[1]), 0) ==
          0 &&
      seccomp_load(filter) == 0) {
    execvp(argv[3], argv + 3);
  }
  std::perror("deny");
  return 2;
}
