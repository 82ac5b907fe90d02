// What every wrapper does: apply the rules, make the real call, record it.
#pragma once

#include <cerrno>
#include <type_traits>

#include "shim/preload/attach.hpp"

namespace poollab::shim {

// Plain data, since a cancelled thread leaves through here without running any clean-up.
class Interception {
 public:
  explicit Interception(const Attempt& attempt) : attempt_(attempt) {}

  // Returns the errno to fail with, or 0 to make the call. Neither function changes errno.
  int before();
  void after();

 private:
  const Attempt& attempt_;
  CallLog* log_ = nullptr;
  CallRecord record_;
};

// How most of libc fails: errno, and -1 or a null pointer.
template <class Result>
Result fail_as_usual(int error) {
  errno = error;
  if constexpr (std::is_pointer_v<Result>) {
    return nullptr;
  } else {
    return -1;
  }
}

template <class RealCall, class Result = std::invoke_result_t<RealCall>>
[[gnu::noinline]] Result intercept(const Attempt& attempt, RealCall real_call,
                                   Result (*fail)(int) = fail_as_usual<Result>) {
  Interception interception(attempt);
  const int error = interception.before();
  const Result result = error != 0 ? fail(error) : real_call();
  interception.after();
  return result;
}

}  // namespace poollab::shim
