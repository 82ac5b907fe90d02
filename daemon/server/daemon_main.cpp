#include "daemon/server/daemon_main.hpp"

#include <fmt/format.h>

#include <csignal>

#include "daemon/base/program.hpp"
#include "daemon/base/text.hpp"
#include "daemon/executors/worker_main.hpp"
#include "daemon/server/routes.hpp"

namespace poollab {
namespace {

void announce(const Server& server) {
  const std::string address = server.address().text();
  write_all(STDOUT_FILENO, fmt::format("listening on http://{}\n", address));
  if (names_loopback(address)) return;
  fmt::print(stderr, "poollabd: anyone who can reach {} can list {} and load this machine\n",
             address, quote(server.settings().root.native()));
}

}  // namespace

int daemon_main(std::span<char*> argv, const std::function<void(Server&)>& customise) {
  return run_program("poollabd", [&] {
    const Arguments arguments(argv.begin() + 1, argv.end());
    if (arguments.size() == 1 && arguments[0] == worker_flag) return worker_main();
    auto settings = read_settings(arguments);
    if (!settings) return 0;

    raise_descriptor_limit();
    std::signal(SIGPIPE, SIG_IGN);
    Server server(*std::move(settings));
    add_routes(server);
    if (customise) customise(server);
    announce(server);
    server.run();
    for (const int signal : {SIGINT, SIGTERM})
      std::signal(signal, SIG_IGN);  // it is stopping already
    // A thread blocked in a call cannot be joined. Only leaving the process is rid of it.
    if (server.has_busy_workers()) std::_Exit(0);
    return 0;
  });
}

}  // namespace poollab
