// A first try at a shim: it reports each open. It has two faults, which the lab finds.
#include <dlfcn.h>
#include <sys/stat.h>

#include <cstdio>

// The real open takes a mode as its third argument only when it creates a file.
extern "C" int open(const char* path, int flags, mode_t mode) {
  using Open = int(const char*, int, ...);
  auto* const real = reinterpret_cast<Open*>(dlsym(RTLD_NEXT, "open"));
  const int fd = real(path, flags, mode);
  mkdir(".", 0700);  // stands for making sure that a log folder exists
  std::fprintf(stderr, "shim: saw open(%s)\n", path);
  return fd;
}
