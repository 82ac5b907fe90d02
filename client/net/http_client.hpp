// Requests to one daemon, any number at once, over the daemon's own loop and streams.
#pragma once

#include <functional>
#include <list>
#include <optional>

#include "daemon/base/address.hpp"
#include "daemon/base/fd.hpp"
#include "daemon/ring/loop.hpp"

namespace poollab {

struct ApiRequest {
  std::string_view method;
  std::string target;
};

struct Answer {
  int status = 0;  // 0 if none came
  bool whole = false;
  std::string body;  // what was not given to a sink, up to a limit
  std::size_t bytes = 0;
  std::optional<Duration> queued;  // from Server-Timing
  std::optional<Duration> ran;
  TimePoint ended;

  bool ok() const { return status == 200 && whole; }
  // Why it is not ok, fit for a terminal.
  std::string problem() const;
};

// Takes the body of a 200 answer as it comes.
using BodySink = std::function<void(std::string_view)>;

class HttpClient : Pinned {
 public:
  HttpClient(Loop& loop, std::string_view url);
  ~HttpClient();

  Loop& loop() const { return loop_; }
  const std::string& authority() const { return authority_; }

  // Makes sure that a connection is free. Throws if no daemon is there.
  void open();

  // `done` is called in a later turn.
  void send(const ApiRequest& request, std::function<void(Answer)> done, BodySink sink = {});

  // Turns the loop until the answer has come. Throws unless it is ok.
  std::string get(std::string target);

 private:
  class Line;
  Fd connect();

  Loop& loop_;
  std::string authority_;
  std::vector<Address> addresses_;
  std::list<Line> lines_;
  std::vector<Line*> idle_;
  bool has_tried_ = false;
};

}  // namespace poollab
