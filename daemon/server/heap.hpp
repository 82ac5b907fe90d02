// malloc gives freed pages back to the kernel at once, and a busy daemon then faults the same pages
// in again for every answer. So keep them while busy, and give them back after. Loop thread only.
#pragma once

#include <malloc.h>

#include "daemon/ring/loop.hpp"

namespace poollab {

class HeapKeeper {
 public:
  explicit HeapKeeper(Loop& loop) : timer_(loop.timers()) {
    constexpr int kept_bytes = 2 << 20;
    ::mallopt(M_MMAP_THRESHOLD, kept_bytes / 2);
    ::mallopt(M_TRIM_THRESHOLD, kept_bytes);
    ::mallopt(M_ARENA_MAX, 2);  // each further arena would keep that much for good
  }

  // Call it after each turn.
  void note_activity() {
    if (std::exchange(just_trimmed_, false) || timer_.is_set()) return;
    timer_.after(1s, [this] {
      ::malloc_trim(0);
      just_trimmed_ = true;
    });
  }

 private:
  Timer timer_;
  bool just_trimmed_ = false;  // the timer's own turn is not activity
};

}  // namespace poollab
