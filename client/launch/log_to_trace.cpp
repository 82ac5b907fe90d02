// From the shim's call log to the daemon's trace format.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "client/launch/report.hpp"
#include "client/view/findings.hpp"

namespace poollab {
namespace {

// "io" from "io-3".
std::string stem_of(std::string_view name) {
  std::string stem(name);
  std::erase_if(stem, [](char c) { return c >= '0' && c <= '9'; });
  return stem.substr(0, stem.find_last_not_of("-_ #:/") + 1);
}

std::string outcome_of(const shim::CallRecord& call, bool finished) {
  const std::string_view path = call.path.view();
  const bool on_a_file = shim::is_file(path) || path.starts_with("...");  // too long to keep whole
  const bool is_slow = !finished || call.end - call.start >= shim::slow_call;
  if (call.call == shim::Call::read && !call.injected && is_slow && !on_a_file)
    return std::string(awaiting_input);
  if (!finished) return std::string(unfinished);
  const char* const error = call.error != 0 ? ::strerrorname_np(call.error) : nullptr;
  if (error != nullptr) return error;
  return call.injected ? std::string(injected) : "";
}

class Grouper {
 public:
  std::string group_of(const shim::ThreadSlot& thread) {
    const std::string stem = stem_of(thread.name.view());
    const auto [group, is_new] = groups_.try_emplace({thread.pid, thread.entry, stem});
    if (is_new) {
      const int number = ++uses_[stem];
      group->second = fmt::format("{} pool{}", stem.empty() ? "unnamed" : stem,
                                  number > 1 ? fmt::format(" {}", number) : "");
    }
    return group->second;
  }

 private:
  std::map<std::tuple<pid_t, std::uintptr_t, std::string>, std::string> groups_;
  std::map<std::string, int> uses_;
};

}  // namespace

Trace trace_of(shim::CallLog& log, TimePoint began, TimePoint ended) {
  Trace trace{{}, began, log.dropped_quick() + log.dropped_others()};
  const auto since = [&](shim::Nanoseconds time) {
    return std::clamp(TimePoint(time), began, ended) - began;
  };
  // The program can write anything into the log, so nothing in it is trusted to be in range.
  const auto add = [&](Row& row, const shim::CallRecord& call, bool finished) {
    if (static_cast<std::size_t>(call.call) >= shim::call_names.size()) return;
    row.spans.push_back(
        {std::string(name_of(call.call)), std::string(call.path.view()), since(call.start),
         finished ? since(std::max(call.start, call.end)) : row.until.value_or(ended - began),
         outcome_of(call, finished)});
    row.spans.back().end = std::max(row.spans.back().start, row.spans.back().end);
  };

  const std::span<const shim::ThreadSlot> threads = log.threads();
  for (const shim::ThreadSlot& thread : threads) {
    const bool is_main = thread.tid == thread.pid;
    const std::string_view name = thread.name.view();
    Row row{is_main ? RowKind::main : RowKind::thread, is_main ? std::string(name) : "",
            is_main ? fmt::format("{} main", name) : fmt::format("{} {}", name, thread.tid),
            since(thread.born)};
    if (thread.died > 0s) row.until = since(thread.died);
    trace.rows.push_back(std::move(row));
  }
  for (const shim::Event& event : log.events()) {
    const std::size_t thread = event.thread;
    if (thread >= 1 && thread <= threads.size()) add(trace.rows[thread - 1], event.record, true);
  }
  for (std::size_t i = 0; i < threads.size(); ++i) {
    if (threads[i].current.start > 0s) add(trace.rows[i], threads[i].current, false);
  }

  // Groups that blocked are named first, so that the one that matters is plain "node pool".
  Grouper grouper;
  for (const bool only_blocked : {true, false}) {
    for (std::size_t i = 0; i < threads.size(); ++i) {
      Row& row = trace.rows[i];
      const bool blocked = std::ranges::any_of(
          row.spans, [&](const Span& span) { return is_blocking(row.kind, span); });
      if (row.kind == RowKind::thread && (blocked || !only_blocked))
        row.group = grouper.group_of(threads[i]);
    }
  }
  std::erase_if(trace.rows,
                [](const Row& row) { return row.kind == RowKind::main && row.spans.empty(); });
  return trace;
}

}  // namespace poollab
