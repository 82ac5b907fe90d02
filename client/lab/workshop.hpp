// The place where one scene runs: a scratch folder, a loop and the programs started there. When it
// is destroyed, by the end of the scene or by Ctrl-C, nothing is left of them.
#pragma once

#include "client/launch/places.hpp"
#include "client/net/http_client.hpp"
#include "daemon/base/child.hpp"
#include "daemon/base/options.hpp"
#include "daemon/ring/stop_signals.hpp"

namespace poollab {

// The scene cannot go on, and the fault is with what it was running.
class Mishap : public std::runtime_error {
 public:
  explicit Mishap(const std::string& cause, bool slow = false)
      : std::runtime_error(cause), too_slow(slow) {}
  bool too_slow;
};

// Ctrl-C. It is no std::exception, so that only main catches it.
struct Interrupted {};

// For Launch::variables. A scene sets what it needs; the user's own settings would quietly change
// what it shows.
std::vector<std::string> clean_environment(const Places& places);

class ScratchFolder : Pinned {
 public:
  ScratchFolder();
  ~ScratchFolder();
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

class Workshop : Pinned {
 public:
  explicit Workshop(const Places& places);
  ~Workshop();

  const fs::path& folder() const { return scratch_.path(); }

  // Turns the loop until `done`, or for at most `limit`. Throws Mishap if the daemon dies.
  bool wait_until(const std::function<bool()>& done, Duration limit);
  void pause(Duration time) {
    wait_until([] { return false; }, time);
  }
  void wait_for_enter(Duration limit);

  struct Finished {
    ExitStatus status;
    std::string output;  // both streams
  };
  // Leading NAME=VALUE words go into the environment.
  Finished run(const Arguments& words, Duration limit);

  void start_daemon(const Arguments& words);
  bool has_daemon() const { return client_.has_value(); }
  HttpClient& client();
  std::string fetch(std::string target);

 private:
  struct Process {
    Process(Loop& loop, const Launch& launch);
    Child child;
    Watch watch;
    bool ended = false;
  };

  Process& start(const Arguments& words, int output, int errors);

  const Places& places_;
  Loop loop_;
  bool interrupted_ = false;
  StopSignals signals_{loop_, [this] { interrupted_ = true; }};
  ScratchFolder scratch_;
  std::list<Process> processes_;
  std::list<Watch> watches_;
  Process* daemon_ = nullptr;
  std::optional<HttpClient> client_;
};

}  // namespace poollab
