// Draws a trace, from a file or from the running daemon.
#include "client/view/timeline.hpp"

#include "client/commands/command.hpp"
#include "client/net/plan.hpp"
#include "client/view/trace_reader.hpp"
#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

Trace fetch_trace(const std::string& url) {
  Loop loop;
  return parse_trace(HttpClient(loop, url).get("/trace"), "the daemon's trace");
}

// Keeps the last `length` in which any job or call was going on.
void keep_last(Trace& trace, Duration length) {
  const Duration from = examine(trace).window.end - length;
  for (Row& row : trace.rows) {
    std::erase_if(row.spans, [from](const Span& span) { return span.end < from; });
    for (Span& span : row.spans) span.start = std::max(span.start, from);
  }
}

}  // namespace

int timeline_command(Invocation& call) {
  std::string output;
  std::string title = "Timeline";
  std::optional<Duration> last;
  call.options().add_text("output,o", "FILE.svg", "also save it as a picture", output);
  call.options().add_text("title", "TEXT", "the picture's title", title);
  call.options().add({"last", "TIME", "only the last so much of the work, such as 3s",
                      [&](const OptionValue& v) { last = read_duration(v); }});
  call.offer_url();
  call.offer_json();
  const Arguments operands = call.read(0, 1);
  // This also keeps a slip of the hand from writing over the trace itself.
  if (!output.empty() && fs::path(output).extension() != ".svg")
    throw BadInput("--output: " + quote(output) + " must end in .svg");

  Trace trace = operands.empty() ? fetch_trace(call.url())
                                 : read_trace(operands[0] == "-" ? "/dev/stdin" : operands[0]);
  if (last) keep_last(trace, *last);
  const Timeline timeline = lay_out(trace);
  if (!output.empty()) write_file(output, draw_svg(timeline, title));
  show(call.json() ? to_json(examine(trace)) + "\n" : draw_text(timeline, Terminal::at()));
  return 0;
}

}  // namespace poollab
