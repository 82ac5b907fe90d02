// Joins a job to the connection that asked for it. Output goes one way; back-pressure and the
// client's leaving go the other. Loop thread only.
#pragma once

#include "daemon/http/connection.hpp"
#include "daemon/jobs/job_table.hpp"

namespace poollab {

class JobReply : public JobListener, PendingAnswer {
 public:
  explicit JobReply(Connection& connection, std::string_view content_type = plain_text)
      : connection_(connection), content_type_(content_type) {}

  void on_accepted(Job& job) override;
  void on_output(Job& job, std::string_view bytes) override;
  void on_end(Job& job, const Ending& ending) override;

 private:
  void on_backlog(std::size_t unsent_bytes) override;
  void on_client_gone() override;

  Connection& connection_;
  std::string_view content_type_;
  Job* job_ = nullptr;
  bool streaming_ = false;
};

// A reply whose body is made on the loop thread, once the job has had its turn in the pool.
class ReplyAfterwards final : public JobReply {
 public:
  ReplyAfterwards(Connection& connection, std::function<std::string()> make_json)
      : JobReply(connection, json_text), make_json_(std::move(make_json)) {}
  void on_end(Job& job, const Ending& ending) override;

 private:
  std::function<std::string()> make_json_;
};

}  // namespace poollab
