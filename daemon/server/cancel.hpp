// POST /cancel, the right way and the wrong way. Loop thread only.
#pragma once

#include "daemon/server/server.hpp"

namespace poollab {

// The job that a cancel request names. Throws Refusal if there is none.
Job& target_of(Server& server, const Request& request);

// Stops the job with this serial number, if it is still there, and says what happened, as JSON.
std::string stop_job(Server& server, std::uint64_t serial);

void cancel_directly(Server& server, const Request& request, Connection& connection);
void cancel_through_the_queue(Server& server, const Request& request, Connection& connection);

}  // namespace poollab
