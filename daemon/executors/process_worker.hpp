// Workers that are child processes. The daemon's side of each lives on the loop thread.
#pragma once

#include "daemon/executors/pool.hpp"

namespace poollab {

WorkerKind process_workers();

}  // namespace poollab
