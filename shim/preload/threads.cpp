#include "shim/preload/threads.hpp"

#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdarg>

#include "shim/preload/attach.hpp"
#include "shim/preload/real.hpp"
#include "shim/rules/faults.hpp"

namespace poollab::shim {
namespace {

using ThreadEntry = void* (*)(void*);

// The default model of thread-local storage may allocate at first use.
[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadSlot* slot = nullptr;
constinit std::atomic<bool> has_exit_key = false;
constinit pthread_key_t exit_key = 0;

void read_own_name() {
  std::array<char, 16> name{};
  ::prctl(PR_GET_NAME, name.data());
  slot->name.assign_tail(name.data());
}

void occupy(ThreadSlot* claimed) {
  slot = claimed;
  if (slot == nullptr) return;
  slot->pid = ::getpid();
  slot->tid = ::gettid();
  slot->handle = ::pthread_self();
  if (slot->name.view().empty()) read_own_name();
  slot->born = now();
}

void* start_thread(void* claimed) {
  occupy(static_cast<ThreadSlot*>(claimed));
  if (has_exit_key) ::pthread_setspecific(exit_key, slot);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): shared memory holds addresses as numbers
  return reinterpret_cast<ThreadEntry>(slot->entry)(reinterpret_cast<void*>(slot->argument));
}

void note_exit(void* /*slot*/) {
  if (slot != nullptr) slot->died = now();
}

[[gnu::constructor(102)]] void follow_threads() {
  CallLog* const log = call_log();
  if (log == nullptr) return;
  const ErrnoKeeper keeper;
  own_slot(*log);  // even a program that makes no call shows that the shim reached it
  has_exit_key = ::pthread_key_create(&exit_key, note_exit) == 0;
  ::pthread_atfork(nullptr, nullptr, [] { slot = nullptr; });
}

}  // namespace

ThreadSlot* own_slot(CallLog& log) {
  if (slot == nullptr) occupy(log.claim_thread());
  return slot;
}

POOLLAB_INTERPOSE(int, pthread_create,
                  (pthread_t * thread, const pthread_attr_t* attributes, ThreadEntry entry,
                   void* argument)) {
  CallLog* const log = call_log();
  ThreadSlot* const claimed = log != nullptr ? log->claim_thread() : nullptr;
  if (claimed == nullptr) return real_pthread_create.get()(thread, attributes, entry, argument);
  claimed->pid = ::getpid();
  claimed->entry = reinterpret_cast<std::uintptr_t>(entry);
  claimed->argument = reinterpret_cast<std::uintptr_t>(argument);
  return real_pthread_create.get()(thread, attributes, start_thread, claimed);
}

POOLLAB_INTERPOSE(int, pthread_setname_np, (pthread_t thread, const char* name)) {
  const int error = real_pthread_setname_np.get()(thread, name);
  CallLog* const log = call_log();
  if (error != 0 || log == nullptr) return error;
  const pid_t pid = ::getpid();
  for (ThreadSlot& other : log->threads()) {
    if (other.pid == pid && other.handle == thread && other.died == Nanoseconds{})
      other.name.assign_tail(name);
  }
  return 0;
}

POOLLAB_INTERPOSE(int, prctl, (int option, ...)) {
  std::array<unsigned long, 4> rest{};
  va_list list;
  va_start(list, option);
  for (unsigned long& argument : rest) argument = va_arg(list, unsigned long);
  va_end(list);
  const int result = real_prctl.get()(option, rest[0], rest[1], rest[2], rest[3]);
  if (option == PR_SET_NAME && result == 0 && slot != nullptr) read_own_name();
  return result;
}

}  // namespace poollab::shim
