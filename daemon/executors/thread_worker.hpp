// Workers that are threads of the daemon.
#pragma once

#include "daemon/executors/pool.hpp"

namespace poollab {

enum class Load : bool { blocking, computing };

WorkerKind thread_workers(Load load);

}  // namespace poollab
