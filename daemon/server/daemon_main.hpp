// The daemon's main(), as a function, so that an exercise can be the daemon with one route changed.
#pragma once

#include <functional>
#include <span>

namespace poollab {

class Server;

int daemon_main(std::span<char*> argv, const std::function<void(Server&)>& customise = {});

}  // namespace poollab
