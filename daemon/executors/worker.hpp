// What a pool needs from a thread or a process.
#pragma once

#include <sys/types.h>

#include "daemon/base/pinned.hpp"

namespace poollab {

class Worker : Pinned {
 public:
  explicit Worker(int number) : number_(number) {}
  virtual ~Worker() = default;

  int number() const { return number_; }
  virtual pid_t pid() const = 0;

  // Whether it can take a job from birth. If not, it calls WorkQueue::next_for when it can.
  virtual bool starts_ready() const = 0;
  // Makes an idle worker call WorkQueue::next_for.
  virtual void wake() = 0;
  // Its job has been asked to stop.
  virtual void interrupt() {}
  // Ends it by force, if there is a safe way. For a thread there is none.
  virtual bool kill() { return false; }

 private:
  int number_;
};

}  // namespace poollab
