// A daemon whose /cancel is yours.
#include "daemon/exercise.hpp"

using namespace poollab;

// Called on the loop thread. Two things that you can use:
//   stop_job(server, serial) stops a job, and returns JSON that says what happened
//   connection.respond({Status::ok, json_text}, body) answers the request
static void cancel(Server& server, const Request& request, Connection& connection) {
  const Job& target = target_of(server, request);

  // YOUR TURN: change the lines from here...
  // Nothing here blocks, so nothing needs a worker.
  const std::string what_happened = stop_job(server, target.serial);
  connection.respond({Status::ok, json_text}, what_happened);
  // ...to here.
}

int main(int argc, char** argv) {
  return daemon_main({argv, argv + argc}, [](Server& server) {
    server.route(Method::post, "/cancel", std::bind_front(cancel, std::ref(server)));
  });
}
