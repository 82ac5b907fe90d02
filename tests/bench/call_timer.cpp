// call_timer BATCHES CALLS times batches of close(-1), the cheapest call that every shim wraps, and
// prints the median nanoseconds a call.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::vector<double> times(std::stoul(argv[1]));
  const int calls = std::stoi(argv[2]);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) {
      if (close(-1) == 0 || errno != EBADF) return 1;
    }
    time =
        std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() /
        calls;
  }
  std::ranges::sort(times);
  std::printf("%f\n", times[times.size() / 2]);
}
