// GET /lookup?patience_ms=N takes 40 ms, and is of no use to its client after N ms.
#include <thread>

#include "daemon/exercise.hpp"

using namespace poollab;

constexpr Duration cost = 40ms;

class Lookup final : public Work {
 public:
  // Called on the loop, when the request arrives.
  explicit Lookup(Duration patience) : deadline_(Clock::now() + patience) {}

  // Called on a worker, when the job's turn has come.
  Step step(std::string& out) override {
    // YOUR TURN: change the lines from here...
    const bool worth_doing = Clock::now() <= deadline_;
    if (!worth_doing) throw Refusal(Status::deadline_passed, "too late to be of use");
    // ...to here.
    std::this_thread::sleep_for(cost);
    out += "found\n";
    return Step::done;
  }

 private:
  TimePoint deadline_;
};

int main(int argc, char** argv) {
  return daemon_main({argv, argv + argc}, [](Server& server) {
    server.route(Method::get, "/lookup", [&server](const Request& request, Connection& connection) {
      const Parameters given(request, {"patience_ms"});
      auto work = std::make_unique<Lookup>(given.require("patience_ms").milliseconds(1));
      start_job(server, server.io(), {"lookup", std::move(work)}, given, connection);
    });
  });
}
