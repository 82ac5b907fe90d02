#include "daemon/server/cancel.hpp"

#include <fmt/format.h>

#include "daemon/base/text.hpp"
#include "daemon/server/job_reply.hpp"

namespace poollab {

Job& target_of(Server& server, const Request& request) {
  const std::string id = Parameters(request, {"id"}).require("id").text;
  if (Job* job = server.jobs().find(id)) return *job;
  throw Refusal(Status::not_found, fmt::format("no unfinished job has the id {}", quote(id)));
}

std::string stop_job(Server& server, std::uint64_t serial) {
  Job* const job = server.jobs().find(serial);
  if (job == nullptr) return "{\"cancelled\": false, \"was\": \"finished\"}\n";
  const JobState was = server.jobs().stop(*job, Outcome::cancelled);
  return fmt::format("{{\"cancelled\": true, \"was\": \"{}\"}}\n", name_of(was));
}

// The fix. Stopping a job sets a flag and writes an answer. Neither blocks, so no worker is needed.
void cancel_directly(Server& server, const Request& request, Connection& connection) {
  const Job& target = target_of(server, request);
  server.note_loop_request("cancel");
  connection.respond({Status::ok, json_text}, stop_job(server, target.serial));
}

// The bug. The cancel is one more job, so it needs a free worker; and when it matters most, every
// worker is held by a job that is waiting to be cancelled.
void cancel_through_the_queue(Server& server, const Request& request, Connection& connection) {
  const Job& target = target_of(server, request);
  const auto stop_target = [&server, serial = target.serial] { return stop_job(server, serial); };
  server.jobs().submit({"cancel", std::make_unique<NoWork>()}, target.executor,
                       std::make_unique<ReplyAfterwards>(connection, stop_target));
}

}  // namespace poollab
