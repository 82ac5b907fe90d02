#include "client/view/timeline.hpp"

#include <fmt/format.h>

#include <sstream>

#include "client/view/trace_reader.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"

namespace poollab {
namespace {

// `jobs` of a second each arrive together at a pool of `workers`.
Trace burst(std::size_t workers, std::size_t jobs, RowKind kind = RowKind::worker) {
  Trace trace;
  for (std::size_t i = 0; i < workers; ++i)
    trace.rows.push_back({kind, "io", fmt::format("io worker {}", i)});
  Row queue{RowKind::queue, "io", "io queue"};
  for (std::size_t i = 0; i < jobs; ++i) {
    const Duration start = 1s * (i / workers);
    trace.rows[i % workers].spans.push_back({"readdir", std::to_string(i + 1), start, start + 1s});
    queue.spans.push_back({"readdir", std::to_string(i + 1), 0s, start});
  }
  if (kind == RowKind::worker) trace.rows.push_back(queue);
  return trace;
}

std::string text_of(const Trace& trace) {
  return draw_text(lay_out(trace), {});
}

TEST_CASE("starvation is drawn and said", "[timeline]") {
  CHECK(text_of(burst(2, 3)) ==
        "            0                0.5 s           1 s              1.5 s         2 s\n"
        "            ┬────────────────┬───────────────┬────────────────┬───────────────┬\n"
        "io worker 0 █ readdir 1 ████████████████████▌█ readdir 3 ████████████████████▌\n"
        "io worker 1 █ readdir 2 ████████████████████▌\n"
        "waiting     ░ readdir 3 ░░░░░░░░░░░░░░░░░░░░░\n"
        "            └── no worker free for 1.00 s ──┘\n"
        "            █ busy  ░ waiting\n"
        "\n"
        "Both io workers were busy for 1.00 s while 1 request waited.\n");
}

TEST_CASE("a full pool with nobody waiting is not starved", "[timeline]") {
  CHECK_THAT(text_of(burst(4, 4)), has("No request waited") && !has("no worker free"));
}

TEST_CASE("from outside, saturation needs work that followed", "[timeline]") {
  CHECK_THAT(text_of(burst(4, 6, RowKind::thread)), has("Saturated: 4 of 4 threads"));
  CHECK_THAT(unwrapped(text_of(burst(6, 6, RowKind::thread))), has("no saturation was seen"));
  CHECK_THAT(text_of(burst(8, 6, RowKind::thread)), has("At most 6 of the 8 threads"));
}

TEST_CASE("any size of pool fits one screen", "[timeline]") {
  const std::size_t workers = GENERATE(1U, 64U, 1024U);
  const std::string text = text_of(burst(workers, 30 * workers));
  CHECK(count_of(text, "\n") <= 22);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) CHECK(width_of(line) < 80);
  CHECK_THAT(text, has(fmt::format("up to {} waiting", 29 * workers)));
}

TEST_CASE("a job that was answered just before it began is drawn", "[timeline]") {
  Trace trace = burst(1, 2);
  trace.rows[0].spans[1].answered = 500ms;
  CHECK_THAT(text_of(trace), has("still taken"));
}

TEST_CASE("a hostile name stays text", "[timeline]") {
  Trace trace = burst(1, 1);
  trace.rows[0].spans[0].detail = "<b>&\033[2J\n中\xFF";
  const Timeline timeline = lay_out(parse_trace(to_chrome_json(trace), "it"));
  CHECK_THAT(draw_text(timeline, {}), has(R"(<b>&\u001b[2J\n中)"));
  CHECK_THAT(draw_svg(timeline, "</title>"),
             has("&lt;b&gt;&amp;") && has("&lt;/title&gt;") && !has("\033"));
}

TEST_CASE("a trace of format 1 opens", "[timeline]") {
  const std::string json =
      R"({"otherData":{"poollab":1,"origin_ns":5,"dropped":2},"traceEvents":[
{"ph":"M","name":"thread_name","pid":1,"tid":1,"args":{"name":"io worker 0","kind":"worker","group":"io","from":0.000,"until":9000.000}},
{"ph":"X","name":"readdir","cat":"worker","pid":1,"tid":1,"ts":1000.500,"dur":2000.000,"args":{"detail":"a","outcome":"timed_out","answered":1500.000}},
{"ph":"M","name":"thread_name","pid":1,"tid":2,"args":{"name":"io queue","kind":"queue","group":"io","from":0.000}},
{"ph":"b","name":"readdir","cat":"queue","pid":1,"tid":2,"ts":0.000,"id":2,"args":{"detail":"a"}},
{"ph":"e","name":"readdir","cat":"queue","pid":1,"tid":2,"ts":1000.500,"id":2}
]}
)";
  const Trace trace = parse_trace(json, "it");
  CHECK(trace.rows.at(0).spans.at(0).end == 3000500ns);
  CHECK(to_chrome_json(trace) == json);
}

TEST_CASE("a bad trace is refused with its cause", "[timeline]") {
  const auto parse = [](const std::string& json) { return parse_trace(json, "t.json"); };
  const std::string head =
      R"({"otherData":{"poollab":1,"origin_ns":0,"dropped":0},"traceEvents":[)";
  CHECK_THROWS_WITH(parse("hello"), has("t.json: not a poollab trace"));
  CHECK_THROWS_WITH(parse(std::string(100000, '[')), has("too deep"));
  CHECK_THROWS_WITH(parse(R"({"otherData":{"poollab":2}})"), has("newer poollab"));
  CHECK_THROWS_WITH(parse(head + R"({"ph":"X","tid":7}]})"),
                    has("event 1: its thread has not been named"));
  CHECK_THROWS_WITH(parse(head + R"({"ph":"M","name":"thread_name","tid":1,"args":)"
                                 R"({"kind":"loop","group":"","name":"","from":1e666666666}}]})"),
                    has("t.json: "));
  CHECK_THAT(text_of(parse(head + "]}")), has("No thread was seen to block"));
}

}  // namespace
}  // namespace poollab
