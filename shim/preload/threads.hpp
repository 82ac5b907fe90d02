// Follows a traced program's threads: when each lives, what it is called, and which function it
// was started with. Threads that share that function are a pool.
#pragma once

#include "shim/rules/call_log.hpp"

namespace poollab::shim {

// The calling thread's slot. None if the table is full.
ThreadSlot* own_slot(CallLog& log);

}  // namespace poollab::shim
