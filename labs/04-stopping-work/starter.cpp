// GET /await?file=NAME answers once the file exists.
#include <thread>

#include "daemon/exercise.hpp"

using namespace poollab;

class AwaitFile final : public Work {
 public:
  explicit AwaitFile(std::string name) : name_(std::move(name)) {}

  // Called on a worker, again and again for as long as it returns Step::more.
  Step step(std::string& out) override {
    // YOUR TURN: change the lines from here...
    while (!fs::exists(name_)) {
      std::this_thread::sleep_for(10ms);
    }
    // ...to here.
    out += "found " + name_ + "\n";
    return Step::done;
  }

 private:
  std::string name_;
};

int main(int argc, char** argv) {
  return daemon_main({argv, argv + argc}, [](Server& server) {
    server.route(Method::get, "/await", [&server](const Request& request, Connection& connection) {
      const Parameters given(request, {"file", "id"});
      auto work = std::make_unique<AwaitFile>(server.root().relative(given.require("file").text));
      start_job(server, server.io(), {"await", std::move(work)}, given, connection);
    });
  });
}
