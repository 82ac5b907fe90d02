// Applies the shim's rules from outside, to the system calls that a seccomp filter reports. One
// thread receives them; each call that must wait gets a thread to wait in.
#pragma once

#include <future>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "client/launch/seccomp_filter.hpp"
#include "daemon/base/pinned.hpp"
#include "shim/rules/control.hpp"

namespace poollab {

class Supervisor : Pinned {
 public:
  Supervisor(shim::Control& control, shim::CallSet calls);
  // Removes the rules, to let waiting calls go.
  ~Supervisor();

  SeccompFilter& filter() { return filter_; }
  // Readable once no process is left under the filter. Any that outlived the supervisor would get
  // ENOSYS from every filtered call.
  int finished_fd() const { return finished_.get(); }
  // Nothing is recorded while this is held.
  std::unique_lock<std::mutex> hold_log() { return std::unique_lock(log_mutex_); }
  std::size_t unreadable_paths() const { return unreadable_paths_; }

 private:
  class StoppedCall;

  void serve();
  void receive_one();
  shim::ThreadSlot* slot_of(pid_t tid);

  shim::Control& control_;
  SeccompFilter filter_;
  std::mutex log_mutex_;
  Fd listener_;
  Fd stop_;
  Fd finished_;
  std::map<pid_t, shim::ThreadSlot*> slots_;
  std::list<std::future<void>> waiting_;
  std::atomic<std::size_t> unreadable_paths_ = 0;
  std::thread receiver_;
};

}  // namespace poollab
