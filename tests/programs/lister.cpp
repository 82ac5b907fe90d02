// lister DIR... lists each directory while a signal keeps arriving, and says how that went.
// It is built statically too, and with AddressSanitizer.
#include <dirent.h>
#include <sys/time.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

int main(int argc, char** argv) {
  struct sigaction ignore{};
  ignore.sa_handler = [](int) {};
  sigaction(SIGALRM, &ignore, nullptr);
  const itimerval often{{0, 20'000}, {0, 100'000}};
  setitimer(ITIMER_REAL, &often, nullptr);

  for (int i = 1; i < argc; ++i) {
    dirent** names = nullptr;
    const int count = scandir(argv[i], &names, [](const dirent*) { return 0; }, nullptr);
    std::printf("%s: %s\n", argv[i], count < 0 ? std::strerror(errno) : "listed");
  }
}
