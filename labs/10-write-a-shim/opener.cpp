// Opens a file through libc, and says how that went.
#include <fcntl.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const int fd = open(argv[1], O_RDONLY);
  std::printf("opener: %s\n", fd >= 0 ? "opened" : std::strerror(errno));
}
