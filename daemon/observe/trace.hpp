// What happened, on which row, and when. The daemon and the shim both record into this shape, and
// one timeline draws it. On disk it is Chrome's trace JSON, which Perfetto opens.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "daemon/base/clock.hpp"

namespace poollab {

inline constexpr int trace_format_version = 1;

// What a span means follows from its row.
enum class RowKind : std::uint8_t {
  worker,    // a job running
  queue,     // a job waiting
  loop,      // the loop thread not returning to I/O
  requests,  // a request answered by the loop itself
  thread,    // a traced program's thread inside a call
  main,      // the same, for a process's main thread
};
inline constexpr std::array<std::string_view, 6> row_kind_names{"worker",   "queue",  "loop",
                                                                "requests", "thread", "main"};

// Times count from the start of the trace.
struct Span {
  std::string name;    // "readdir", "scandir"
  std::string detail;  // a job's id, a call's path
  Duration start{};
  Duration end{};
  std::string outcome = {};               // empty when all went well
  std::optional<Duration> answered = {};  // when the client was answered, if before the end
};

// Outcomes that the timeline knows.
inline constexpr std::string_view unfinished = "unfinished";
inline constexpr std::string_view injected = "injected";
inline constexpr std::string_view awaiting_input = "awaiting input";  // idle, not blocked

struct Row {
  RowKind kind = RowKind::worker;
  std::string group;  // a pool, or threads that share an entry function
  std::string name;
  Duration from{};
  std::optional<Duration> until = {};
  std::vector<Span> spans = {};
};

struct Trace {
  std::vector<Row> rows;
  TimePoint origin;           // on the monotonic clock, to line up a client's own measurements
  std::uint64_t dropped = 0;  // events that there was no room for
};

std::string to_chrome_json(const Trace& trace);

}  // namespace poollab
