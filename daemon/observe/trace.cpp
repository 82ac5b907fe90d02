#include "daemon/observe/trace.hpp"

#include <fmt/format.h>

#include <iterator>

#include "daemon/base/text.hpp"

namespace poollab {
namespace {

std::string micros(Duration time) {
  return fmt::format("{}.{:03}", time / 1us, (time % 1us) / 1ns);
}

std::string_view name_of(RowKind kind) {
  return row_kind_names.at(static_cast<std::size_t>(kind));
}

void append_row(std::string& out, const Row& row, std::size_t tid) {
  const std::string until = row.until ? R"(,"until":)" + micros(*row.until) : "";
  fmt::format_to(std::back_inserter(out),
                 R"({{"ph":"M","name":"thread_name","pid":1,"tid":{},"args":)"
                 R"({{"name":{},"kind":"{}","group":{},"from":{}{}}}}})",
                 tid, json_string(row.name), name_of(row.kind), json_string(row.group),
                 micros(row.from), until);
}

std::string args_of(const Span& span) {
  std::string args = R"("detail":)" + json_string(span.detail);
  if (!span.outcome.empty()) args += R"(,"outcome":)" + json_string(span.outcome);
  if (span.answered) args += R"(,"answered":)" + micros(*span.answered);
  return args;
}

void append_span(std::string& out, const Span& span, RowKind kind, std::size_t tid,
                 std::size_t id) {
  const auto append_event = [&](char phase, Duration time, const std::string& rest) {
    fmt::format_to(std::back_inserter(out),
                   ",\n"
                   R"({{"ph":"{}","name":{},"cat":"{}","pid":1,"tid":{},"ts":{},{}}})",
                   phase, json_string(span.name), name_of(kind), tid, micros(time), rest);
  };
  // Complete events on a thread must nest. Those that may overlap are asynchronous pairs.
  if (kind == RowKind::queue || kind == RowKind::requests) {
    append_event('b', span.start, fmt::format(R"("id":{},"args":{{{}}})", id, args_of(span)));
    append_event('e', span.end, fmt::format(R"("id":{})", id));
  } else {
    append_event(
        'X', span.start,
        fmt::format(R"("dur":{},"args":{{{}}})", micros(span.end - span.start), args_of(span)));
  }
}

}  // namespace

std::string to_chrome_json(const Trace& trace) {
  std::string out =
      fmt::format(R"({{"otherData":{{"poollab":{},"origin_ns":{},"dropped":{}}},"traceEvents":[)",
                  trace_format_version, trace.origin.time_since_epoch() / 1ns, trace.dropped);
  std::size_t tid = 0;
  std::size_t id = 0;
  for (const Row& row : trace.rows) {
    out += ++tid == 1 ? "\n" : ",\n";
    append_row(out, row, tid);
    for (const Span& span : row.spans) append_span(out, span, row.kind, tid, ++id);
  }
  return out + "\n]}\n";
}

}  // namespace poollab
