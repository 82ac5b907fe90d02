// What a trace shows, as numbers and then as sentences. It claims only what was seen.
#pragma once

#include <algorithm>

#include "daemon/observe/trace.hpp"

namespace poollab {

struct Interval {
  Duration start{};
  Duration end{};
  Duration length() const { return end - start; }
};

// One pool of the daemon's, or one group of a traced program's threads.
struct Crowding {
  std::string group;
  bool traced_from_outside = false;  // then its queue is invisible
  std::size_t members = 0;
  std::size_t most_busy = 0;

  // While every member was taken and, if the queue is visible, work waited.
  std::vector<Interval> full;
  Duration full_time{};
  std::size_t full_members = 0;
  std::string main_activity;

  std::size_t waited = 0;
  Duration longest_wait{};
  // Work waited for a member; from outside, a freed thread went straight into another slow call.
  bool saturated = false;
  bool full_at_the_end = false;
};

struct Findings {
  Interval window;  // the part of the trace worth drawing
  std::vector<Crowding> groups;
  std::vector<std::string> sentences;

  // Shorter things would not show in a picture of the window, or are only the scheduler's doing.
  Duration noticeable() const {
    return std::max(window.length() / 100, std::clamp<Duration>(window.length() / 10, 1ms, 15ms));
  }
};

// A span in which a worker, the loop or a thread was really taken.
bool is_blocking(RowKind kind, const Span& span);

Findings examine(const Trace& trace);
std::string to_json(const Findings& findings);

}  // namespace poollab
