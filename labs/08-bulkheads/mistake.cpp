// GET /list and GET /solve are /readdir and /subsetSum, on the pool that you choose.
#include "daemon/exercise.hpp"

using namespace poollab;

enum class Kind : bool { listing, sum };

// Called on the loop thread, for each request.
static Executor& choose_pool(Server& server, [[maybe_unused]] Kind kind) {
  // YOUR TURN: change the lines from here...
  // Whichever has less to do, so that no worker is wasted.
  const Snapshot now = server.snapshot();
  const auto load = [](const PoolSnapshot& pool) { return pool.busy + pool.queued; };
  return load(now.pools.back()) < load(now.pools.front()) ? server.cpu() : server.io();
  // ...to here.
}

int main(int argc, char** argv) {
  return daemon_main({argv, argv + argc}, [](Server& server) {
    server.route(Method::get, "/list", [&server](const Request& request, Connection& connection) {
      serve_readdir(server, choose_pool(server, Kind::listing), request, connection);
    });
    server.route(Method::get, "/solve", [&server](const Request& request, Connection& connection) {
      serve_subset_sum(server, choose_pool(server, Kind::sum), request, connection);
    });
  });
}
