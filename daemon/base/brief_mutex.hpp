// A mutex for sections that last nanoseconds. A thread that finds it taken tries again for a
// moment, where std::mutex would go straight to sleep in the kernel.
#pragma once

#include <pthread.h>

#include "daemon/base/pinned.hpp"

namespace poollab {

class BriefMutex : Pinned {
 public:
  void lock() { ::pthread_mutex_lock(&mutex_); }
  void unlock() { ::pthread_mutex_unlock(&mutex_); }

 private:
  pthread_mutex_t mutex_ = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
};

}  // namespace poollab
