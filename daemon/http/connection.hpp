// One client's connection. Its requests are answered one at a time, in order. Loop thread only.
#pragma once

#include <list>

#include "daemon/http/head.hpp"
#include "daemon/http/request.hpp"
#include "daemon/ring/stream.hpp"

namespace poollab {

class HttpServer;

// Whoever owes a connection an answer that could not be given at once.
class PendingAnswer {
 public:
  virtual void on_backlog(std::size_t unsent_bytes) = 0;
  // Must end the answer before it returns.
  virtual void on_client_gone() = 0;

 protected:
  ~PendingAnswer() = default;
};

class Connection final : public Stream {
 public:
  Connection(HttpServer& server, Loop& loop, Fd socket);

  // A handler answers at once with one of these...
  void respond(const Head& head, std::string_view body);
  void respond_error(Status status, std::string_view cause, std::string_view extra_lines = {});

  // ...or defers, and later answers with one of those, or with a stream.
  void defer(PendingAnswer& pending) { pending_ = &pending; }
  void begin_stream(const Head& head);
  void stream(std::string_view bytes);
  void finish_stream();
  // Ends the stream so that no client can take it for whole.
  void cut_stream(std::string_view cause);
  bool wants_body() const { return !framing_.head_only; }

 private:
  friend HttpServer;
  enum class Phase : std::uint8_t { serving, last_answer, cut_answer, lingering };

  void on_data(std::string_view bytes) override;
  void on_end_of_input() override;
  void on_sent() override;
  void on_closed() override;

  std::size_t serve(std::string_view bytes);
  void serve_buffered();
  void refuse_and_close(Status status, std::string_view cause, std::string_view request = {});
  void answered();
  void close_if_finished();
  void close_if_silent_since(TimePoint limit);

  HttpServer& server_;
  std::list<Connection>::iterator place_;
  std::string input_;  // received and not yet served
  PendingAnswer* pending_ = nullptr;
  TimePoint last_progress_;
  Framing framing_;
  Phase phase_ = Phase::serving;
  bool in_handler_ = false;
  bool input_ended_ = false;
  bool input_overflowed_ = false;
};

}  // namespace poollab
