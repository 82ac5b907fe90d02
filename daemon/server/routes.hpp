// What each request means. Loop thread only.
#pragma once

#include "daemon/server/job_reply.hpp"
#include "daemon/server/server.hpp"

namespace poollab {

void add_routes(Server& server);

// Starts a job for a request, with the request's `id` and `timeout_ms`, and streams its output.
void start_job(Server& server, Executor& executor, JobOrder order, const Parameters& parameters,
               Connection& connection, std::string_view content_type = plain_text);

// The two job routes, on the executor of one's choice.
void serve_readdir(Server& server, Executor& executor, const Request& request,
                   Connection& connection);
void serve_subset_sum(Server& server, Executor& executor, const Request& request,
                      Connection& connection);

}  // namespace poollab
