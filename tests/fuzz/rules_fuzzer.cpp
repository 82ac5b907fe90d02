// The first line is rules, and the rest a path to try them on.
#include <cstdlib>
#include <string>

#include "shim/rules/attempt.hpp"
#include "shim/rules/glob.hpp"
#include "shim/rules/rule.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace poollab::shim;
  const std::string_view input(data, size);
  std::string_view rules = first(input, input.find('\n'));
  const std::string path(after(input, rules.size() + 1));
  PathText resolved;
  resolve({Call::open, {AT_FDCWD, path.c_str()}}, resolved);

  for (auto text = take_rule(rules); !text.empty(); text = take_rule(rules)) {
    Rule rule;
    if (const auto complaint = parse_rule(text, rule)) {
      if (complaint->view().find('\033') != std::string_view::npos) std::abort();
      continue;
    }
    const bool sound = (rule.calls | rule.calls_on_files) != 0 && rule.delay.count() >= 0 &&
                       rule.jitter.count() >= 0 && rule.chance >= 0 && rule.chance <= 1 &&
                       rule.first_match <= rule.last_match;
    if (!sound) std::abort();
    glob_matches_path(rule.path.view(), resolved.view());
  }
  return 0;
}
