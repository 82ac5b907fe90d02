// awkward CASE makes its calls from one of the places where a shim is easily wrong.
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>

extern "C" void* __libc_malloc(std::size_t size);

namespace {

std::atomic<int> calls_from_malloc = 0;
bool early_call_worked = false;

// Runs before any library's constructor.
[[gnu::used, gnu::section(".preinit_array")]] void (*const early)() = [] {
  early_call_worked = close(open("/", O_RDONLY)) == 0;
};

bool touch_file() {
  struct stat facts{};
  return stat("marked", &facts) == 0 || errno == ENOENT;
}

bool keeps_errno() {
  DIR* const directory = opendir(".");
  if (directory == nullptr) return false;
  errno = EDOM;
  while (readdir(directory) != nullptr) {
  }
  const bool kept = errno == EDOM;
  closedir(directory);
  return kept && open("missing", O_RDONLY) < 0 && errno == ENOENT && dlerror() == nullptr;
}

bool passes_modes() {
  umask(0);
  const std::array fds{
      open("a", O_CREAT | O_WRONLY, 0641), openat(AT_FDCWD, "b", O_CREAT | O_WRONLY, 0641),
      static_cast<int>(syscall(SYS_openat, AT_FDCWD, "c", O_CREAT | O_WRONLY, 0641)),
      open(".", O_TMPFILE | O_WRONLY, 0641)};
  return std::ranges::all_of(fds,
                             [](int fd) {
                               struct stat facts{};
                               return fstat(fd, &facts) == 0 ? (facts.st_mode & 0777) == 0641
                                                             : errno == EBADF;  // no O_TMPFILE here
                             }) &&
         fds[0] >= 0 && fds[1] >= 0 && fds[2] >= 0;
}

bool runs_on_a_small_stack() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{32} * 1024);
  pthread_t thread{};
  static bool worked = false;
  const auto body = [](void*) -> void* { return worked = touch_file(), nullptr; };
  return pthread_create(&thread, &attributes, body, nullptr) == 0 &&
         pthread_join(thread, nullptr) == 0 && worked;
}

bool unwinds_a_cancelled_thread() {
  static std::atomic<bool> unwound = false;
  static std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return false;
  std::thread reader([] {
    const std::unique_ptr<std::atomic<bool>, void (*)(std::atomic<bool>*)> guard(
        &unwound, [](std::atomic<bool>* flag) { *flag = true; });
    char byte = 0;
    while (read(ends[0], &byte, 1) != 0) {
    }
  });
  pthread_cancel(reader.native_handle());
  reader.join();
  return unwound;
}

bool calls_from_a_signal_handler() {
  static std::atomic<int> handled = 0;
  std::signal(SIGALRM, [](int) {
    const int error = errno;
    handled += touch_file() ? 1 : 0;
    errno = error;
  });
  const itimerval often{{0, 2000}, {0, 2000}};
  setitimer(ITIMER_REAL, &often, nullptr);
  while (handled < 50) {
    if (!touch_file()) return false;
  }
  return true;
}

bool forks_among_threads() {
  const std::jthread busy([](const std::stop_token& stop) {
    while (!stop.stop_requested()) touch_file();
  });
  for (int i = 0; i < 40; ++i) {
    const pid_t child = i % 2 == 0 ? fork() : vfork();  // NOLINT(*fork, *unsafe*)
    if (child == 0) _exit(touch_file() ? 0 : 1);        // NOLINT(*.Vfork)
    int status = 1;
    if (waitpid(child, &status, 0) != child || status != 0) return false;
  }
  return true;
}

bool owns_every_descriptor() {
  const bool none_kept = dup(0) == 3;
  close_range(3, ~0U, 0);
  return none_kept && touch_file() && dup(0) == 3;
}

bool crashes_in_mid_call() {
  touch_file();
  std::thread([] { mkdir("held", 0700); }).detach();
  // Waits until that thread is asleep in the shim's hold.
  return std::system("until grep -qs futex /proc/$PPID/task/*/wchan; do sleep 0.01; done") == 0 &&
         raise(SIGKILL) == 0;
}

// Calls the function of that name with zeros, and prints its result and errno. A rule fails it
// first.
bool call_by_name(const char* name) {
  using Anything = long (*)(long, long, long, long, long, long);
  errno = 0;
  const long result = reinterpret_cast<Anything>(dlsym(RTLD_DEFAULT, name))(0, 0, 0, 0, 0, 0);
  return std::printf("%s %d %d\n", name, static_cast<int>(result), errno) > 0;
}

}  // namespace

extern "C" void* malloc(std::size_t size) {
  if (++calls_from_malloc < 20) close(open("/", O_RDONLY));
  return __libc_malloc(size);
}

int main(int argc, char** argv) {
  if (argc > 2) return std::all_of(argv + 2, argv + argc, call_by_name) ? 0 : 1;
  const std::map<std::string, std::function<bool()>> cases{
      {"early", [] { return early_call_worked && calls_from_malloc > 0; }},
      {"errno", keeps_errno},
      {"modes", passes_modes},
      {"small-stack", runs_on_a_small_stack},
      {"cancel", unwinds_a_cancelled_thread},
      {"signal", calls_from_a_signal_handler},
      {"fork", forks_among_threads},
      {"descriptors", owns_every_descriptor},
      {"crash", crashes_in_mid_call},
      {"flood", [] {
         for (int i = 0; i < 200'000; ++i) close(-1);
         return touch_file();
       }}};
  return argc == 2 && cases.at(argv[1])() ? 0 : 1;
}
