// The life of a worker process. Its standard input is a socket to the daemon.
#pragma once

#include <string_view>

namespace poollab {

inline constexpr std::string_view worker_flag = "--be-a-worker";

int worker_main();

}  // namespace poollab
