// The layout of a control file. `poollab run` makes one, and every process under the shim maps it.
#pragma once

#include "shim/rules/call_log.hpp"
#include "shim/rules/rule_book.hpp"

namespace poollab::shim {

struct Control {
  // Changes with the layout. A control file lasts for one run, so there is nothing to migrate.
  static constexpr std::uint64_t expected_magic = 0x01'62616C6C6F6F70;  // "poollab", 1

  std::uint64_t magic;
  bool tracing;
  RuleBook book;
  CallLog log;
};

}  // namespace poollab::shim
