// Finds the libc function that a wrapper hides.
#pragma once

#include <dlfcn.h>

#include <atomic>
#include <cerrno>

namespace poollab::shim {

template <class Function>
class Real {
 public:
  explicit constexpr Real(const char* name) : name_(name) {}

  // Looks it up at first use, which may come before any constructor. dlsym is not safe in a
  // signal handler, so a constructor asks for each one too.
  Function* get() {
    Function* function = function_.load(std::memory_order_relaxed);
    if (function == nullptr) [[unlikely]]
      function = find();
    return function;
  }

 private:
  [[gnu::noinline]] Function* find() {
    auto* const function = reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name_));
    if (function == nullptr) ::dlerror();  // the program must not find our error there
    function_.store(function, std::memory_order_relaxed);
    return function;
  }

  const char* name_;
  std::atomic<Function*> function_ = nullptr;
};

// Puts errno back, so that the program sees only what the real call did to it.
class ErrnoKeeper {
 public:
  ErrnoKeeper() = default;
  ErrnoKeeper(const ErrnoKeeper&) = delete;
  ErrnoKeeper& operator=(const ErrnoKeeper&) = delete;
  ~ErrnoKeeper() { errno = saved_; }

 private:
  int saved_ = errno;
};

}  // namespace poollab::shim

// Begins the definition of a function that the dynamic linker knows as `name`. In C++ it has
// another name, so libc's headers, with their noexcept and their fortified forms, have no say.
// Nothing here is noexcept: pthread_cancel unwinds through wrappers.
#define POOLLAB_INTERPOSE(Result, name, parameters)                            \
  [[gnu::visibility("default")]] Result wrap_##name parameters __asm__(#name); \
  static constinit Real<decltype(wrap_##name)> real_##name{#name};             \
  [[gnu::constructor]] static void find_##name() {                             \
    real_##name.get();                                                         \
  }                                                                            \
  Result wrap_##name parameters
