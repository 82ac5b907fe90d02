#include "shim/preload/attach.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "shim/preload/real.hpp"

namespace poollab::shim {
namespace {

constinit const std::atomic<CallSet> all_calls = every_call;
constinit const std::atomic<CallSet> no_calls = 0;

constinit std::atomic<bool> looked = false;
constinit std::atomic<RuleBook*> book = nullptr;
constinit std::atomic<CallLog*> log = nullptr;
constinit RuleBook own_book;

// Keeps no descriptor: programs close those that they do not know.
Control* map_control(const char* path) {
  const int fd = ::open(path, O_RDWR | O_CLOEXEC);
  if (fd < 0) return nullptr;
  struct stat file{};
  const bool fits = ::fstat(fd, &file) == 0 && file.st_size == sizeof(Control);
  auto* const address =
      fits ? ::mmap(nullptr, sizeof(Control), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
           : MAP_FAILED;
  ::close(fd);
  if (address == MAP_FAILED) return nullptr;
  ::madvise(address, sizeof(Control), MADV_DONTDUMP);
  auto* const control = static_cast<Control*>(address);
  return control->magic == Control::expected_magic ? control : nullptr;
}

void die_of(const std::optional<Complaint>& complaint) {
  if (!complaint) return;
  for (const std::string_view part :
       {std::string_view("poollab shim: "), complaint->view(), std::string_view("\n")}) {
    if (::write(STDERR_FILENO, part.data(), part.size()) < 0) break;
  }
  ::_exit(2);
}

[[gnu::constructor(101)]] void attach() {
  if (environ == nullptr || looked.exchange(true)) return;
  const ErrnoKeeper keeper;
  watched_calls = &no_calls;  // our own calls, below, go straight through

  const char* const control_path = std::getenv("POOLLAB_CONTROL");
  const char* const rules = std::getenv("POOLLAB_INJECT");
  if (rules != nullptr && *rules != '\0') {
    die_of(own_book.choose_seed());
    die_of(own_book.replace(rules));
    book = &own_book;
  } else if (Control* control = control_path != nullptr ? map_control(control_path) : nullptr) {
    // A process that outlives its launcher finds no file, and runs undisturbed.
    if (control->tracing) log = &control->log;
    book = &control->book;
  }
  if (book != nullptr) watched_calls = &book.load()->watched();
}

}  // namespace

constinit std::atomic<const std::atomic<CallSet>*> watched_calls = &all_calls;

RuleBook* rule_book() {
  if (!looked) attach();
  return book;
}

CallLog* call_log() {
  if (!looked) attach();
  return log;
}

}  // namespace poollab::shim
