// A shim that makes fopen slow, and logs it.
#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

// The definition that this library hides.
static auto* real(const char* name) {
  return reinterpret_cast<decltype(&fopen)>(dlsym(RTLD_NEXT, name));
}

static void log_call(const char* path, const FILE* result) {
  mkdir(".", 0700);  // stands for making sure that a log folder exists
  std::fprintf(stderr, "shim: fopen(%s) %s\n", path, result != nullptr ? "worked" : "failed");
}

// YOUR TURN: change the lines from here...
static FILE* slow_fopen(const char* name, const char* path, const char* mode) {
  usleep(200'000);
  FILE* const file = real(name)(path, mode);
  const int error = errno;  // it is part of the result
  log_call(path, file);
  errno = error;
  return file;
}

extern "C" FILE* fopen(const char* path, const char* mode) {
  return slow_fopen("fopen", path, mode);
}

extern "C" FILE* fopen64(const char* path, const char* mode) {
  return slow_fopen("fopen64", path, mode);
}
// ...to here.
