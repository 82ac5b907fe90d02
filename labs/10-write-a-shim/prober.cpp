// Calls fopen on a file, and says how that went and whether it was slow.
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ctime>

static double seconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) / 1e9);
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const double start = seconds();
  std::FILE* const file = std::fopen(argv[1], "r");
  const char* const result = file != nullptr ? "opened" : std::strerror(errno);
  std::printf("%s, %s\n", result, seconds() - start >= 0.2 ? "slowly" : "quickly");
  if (file != nullptr) std::fclose(file);
}
