// What to send, how many and how fast. The client's commands and the labs' steps are both read
// by this, so a command that a lab prints is the command that it ran.
#pragma once

#include "client/net/http_client.hpp"
#include "daemon/base/options.hpp"

namespace poollab {

struct Plan {
  std::string verb;
  ApiRequest request;
  std::string id;
  std::size_t count = 1;
  bool numbered = false;  // -n was given
  double per_second = 0;  // zero: all at once

  ApiRequest nth(std::size_t index) const;
};

// Adds the options of a request command (ping, readdir, sum, cancel, resize, get or load), and once
// they have been read, makes the plan from its operands. Throws BadInput.
class PlanReader : Pinned {
 public:
  PlanReader(std::string verb, Options& options);
  Options::Operands operand_rule() const;
  Plan finish(const Arguments& operands);

 private:
  Plan finish_load(const Arguments& operands) const;

  Plan plan_;
  std::optional<std::int64_t> target_;
  std::string extra_query_;
  Duration duration_ = 5s;
};

// "1.5s" or "200ms", as in a rule.
Duration read_duration(const OptionValue& value);

// From a command's words, without "poollab".
Plan parse_plan(const Arguments& words);

}  // namespace poollab
