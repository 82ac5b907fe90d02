// All that a C++ exercise includes. The exercise is a whole daemon: its main() calls daemon_main
// with a function that adds or replaces a route.
#pragma once

#include "daemon/server/cancel.hpp"
#include "daemon/server/daemon_main.hpp"
#include "daemon/server/routes.hpp"
