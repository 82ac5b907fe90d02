// What `poollab run` learned from a program's call log.
#pragma once

#include "client/view/terminal.hpp"
#include "daemon/observe/trace.hpp"
#include "shim/rules/control.hpp"

namespace poollab {

// A row for each thread. Threads of one process that share an entry function, and a name but for
// its digits, are a group.
Trace trace_of(shim::CallLog& log, TimePoint began, TimePoint ended);

struct Report {
  Report(shim::Control& control, TimePoint began, std::string what_happened);

  struct RuleUse {
    std::string text;
    std::uint64_t matched;
    std::uint64_t fired;
    std::string advice;  // if it never fired
  };
  struct CallUse {
    std::string_view name;
    std::uint64_t count = 0;
    Duration time{};
    Duration longest{};
  };

  std::string headline;
  std::vector<RuleUse> rules;
  std::vector<CallUse> calls;
  std::vector<std::string> notes;
  std::uint64_t seed;
  Trace trace;
};

std::string draw_text(const Report& report, const Terminal& terminal);
std::string to_json(const Report& report);

}  // namespace poollab
