#include "daemon/server/job_reply.hpp"

#include <fmt/compile.h>

namespace poollab {
namespace {

std::string server_timing(const Job& job) {
  const TimePoint now = Clock::now();
  const TimePoint started = job.first_started_at.value_or(job.has_started() ? job.started_at : now);
  const auto queued = (started - job.arrived_at) / 1us;
  const auto ran = std::max(now - started, Duration{}) / 1us;
  return fmt::format(FMT_COMPILE("Server-Timing: queue;dur={}.{:03}, run;dur={}.{:03}\r\n"),
                     queued / 1000, queued % 1000, ran / 1000, ran % 1000);
}

}  // namespace

void JobReply::on_accepted(Job& job) {
  job_ = &job;
  connection_.defer(*this);
}

// The headers wait for the first output, so that a job that fails before it gets a true status.
void JobReply::on_output(Job& job, std::string_view bytes) {
  if (!std::exchange(streaming_, true)) {
    connection_.begin_stream({Status::ok, content_type_, server_timing(job)});
  }
  if (connection_.wants_body()) {
    connection_.stream(bytes);
  } else {
    job.table.stop(job, Outcome::cancelled);
  }
}

void JobReply::on_end(Job& job, const Ending& ending) {
  const bool done = ending.outcome == Outcome::done;
  if (!streaming_ && done) {
    connection_.respond({Status::ok, content_type_, server_timing(job)}, ending.text);
  } else if (!streaming_) {
    connection_.respond_error(ending.status, ending.text, server_timing(job));
  } else if (done || !connection_.wants_body()) {
    connection_.stream(ending.text);
    connection_.finish_stream();
  } else {
    connection_.cut_stream(ending.text);
  }
}

void JobReply::on_backlog(std::size_t unsent_bytes) {
  job_->table.note_backlog(*job_, unsent_bytes);
}

void JobReply::on_client_gone() {
  job_->table.stop(*job_, Outcome::disconnected);
}

void ReplyAfterwards::on_end(Job& job, const Ending& ending) {
  if (ending.outcome == Outcome::done) {
    JobReply::on_end(job, {Outcome::done, Status::ok, make_json_()});
  } else {
    JobReply::on_end(job, ending);
  }
}

}  // namespace poollab
