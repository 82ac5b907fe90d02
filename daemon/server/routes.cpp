#include "daemon/server/routes.hpp"

#include <fmt/format.h>

#include "daemon/base/text.hpp"
#include "daemon/server/cancel.hpp"
#include "daemon/work/read_directory.hpp"

namespace poollab {
namespace {

std::string checked_id(const OptionValue& id) {
  constexpr std::size_t longest = 200;
  if (id.text.empty() || id.text.size() > longest) {
    throw BadInput(fmt::format("id: it must have from 1 to {} bytes", longest));
  }
  if (id.text.starts_with('@')) throw BadInput("id: '@' begins the ids that the daemon gives out");
  return id.text;
}

void ping(Server& server, const Request& /*request*/, Connection& connection) {
  server.note_loop_request("ping");
  connection.respond({}, "I'm alive!\n");
}

void resize_pool(Server& server, const Request& request, Connection& connection) {
  const Parameters parameters(request, {"name", "size"});
  Executor& pool = server.executor_named(parameters.require("name").text);
  const std::size_t size = parameters.require("size").count(pool_sizes);
  const std::size_t was = pool.info().size;
  pool.resize(size);
  server.note_loop_request("resize");
  connection.respond(
      {Status::ok, json_text},
      fmt::format("{{\"pool\": \"{}\", \"size\": {}, \"was\": {}}}\n", pool.name(), size, was));
}

}  // namespace

void start_job(Server& server, Executor& executor, JobOrder order, const Parameters& parameters,
               Connection& connection, std::string_view content_type) {
  if (const auto id = parameters.find("id")) order.id = checked_id(*id);
  const auto timeout = parameters.find("timeout_ms");
  order.timeout = timeout ? timeout->milliseconds(1) : server.settings().timeout;
  server.jobs().submit(std::move(order), executor,
                       std::make_unique<JobReply>(connection, content_type));
}

void serve_readdir(Server& server, Executor& executor, const Request& request,
                   Connection& connection) {
  const Parameters parameters(request, {"path", "id", "timeout_ms"});
  const auto typed = parameters.find("path");
  const std::string path = server.root().relative(typed ? typed->text : ".");
  start_job(server, executor,
            {.kind = "readdir",
             .work = std::make_unique<ReadDirectory>(server.root(), path),
             .path = path},
            parameters, connection, json_text);
}

void serve_subset_sum(Server& server, Executor& executor, const Request& request,
                      Connection& connection) {
  const Parameters parameters(request, {"data", "sum", "algo", "id", "timeout_ms"});
  Problem problem{.numbers = parse_integers(parameters.require("data").text, number_range, "data"),
                  .target = parse_integer(parameters.require("sum").text, number_range, "sum"),
                  .slice = server.settings().slice};
  check_count(problem.numbers.size(), "data");
  const auto algo = parameters.find("algo");
  problem.tail =
      best_tail(algo ? static_cast<Algorithm>(algo->index_in(algorithm_names)) : Algorithm::split,
                problem.numbers.size(), server.solver_memory().limit_bytes());
  start_job(server, executor,
            {"sum", std::make_unique<SubsetSum>(std::move(problem), server.solver_memory())},
            parameters, connection);
}

void add_routes(Server& server) {
  const auto view = [&server](const char* path, std::string_view type, auto render) {
    server.route(Method::get, path,
                 [&server, type, render](const Request&, Connection& connection) {
                   connection.respond({Status::ok, type}, render(server.snapshot()));
                 });
  };
  const auto self = std::ref(server);
  const bool queued = server.settings().cancel == CancelMode::queued;

  server.route(Method::get, "/", std::bind_front(ping, self));
  server.route(Method::get, "/readdir",
               std::bind_front(serve_readdir, self, std::ref(server.io())));
  server.route(Method::get, "/subsetSum",
               std::bind_front(serve_subset_sum, self, std::ref(server.cpu())));
  server.route(Method::post, "/cancel",
               std::bind_front(queued ? cancel_through_the_queue : cancel_directly, self));
  server.route(Method::post, "/pool", std::bind_front(resize_pool, self));
  view("/jobs", json_text, jobs_json);
  view("/stats", json_text, stats_json);
  view("/metrics", "text/plain; version=0.0.4; charset=utf-8", prometheus_text);
  server.route(Method::get, "/trace", [&server](const Request&, Connection& connection) {
    connection.respond({Status::ok, json_text}, to_chrome_json(server.trace()));
  });
}

}  // namespace poollab
