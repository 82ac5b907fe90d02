// Runs commands as a user would, in a scratch folder, with the programs under test on the PATH.
#pragma once

#include "client/lab/workshop.hpp"
#include "client/net/facts.hpp"

namespace poollab {

// A sanitizer's own memory drowns the daemon's.
#ifdef POOLLAB_SANITIZED
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

// The build under test, and the checkout that it came from.
const Places& built();
fs::path checkout();

// The user's own POOLLAB_ settings are unset, and what a test writes goes under `home`.
std::vector<std::string> test_environment(const fs::path& home);

struct Ran {
  int status;
  std::string out;
  std::string err;
};

class Shell {
 public:
  const fs::path& folder() const { return scratch_.path(); }
  void set(const std::string& name, const std::string& value) {
    variables_.push_back(name + "=" + value);
  }

  // With bash. $LIB and $PROGRAMS name the built libraries and test programs. Whatever the script
  // leaves running in the background is killed.
  Ran run(const std::string& script, Duration limit = 120s) const;
  // Its standard output. Throws unless it succeeds.
  std::string output(const std::string& script) const;

 private:
  ScratchFolder scratch_;
  std::vector<std::string> variables_ = test_environment(scratch_.path());
};

// Waits for a state, not for a time. False only if it has not come in far longer than it needs.
bool eventually(const std::function<bool()>& condition);

std::size_t count_of(std::string_view text, std::string_view part);
// With each run of white space as one space, so that wrapping does not matter.
std::string unwrapped(std::string_view text);
bool is_running(pid_t pid);

}  // namespace poollab
