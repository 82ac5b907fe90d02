// Any trace that is accepted must draw, as text that cannot steer a terminal.
#include "client/view/timeline.hpp"
#include "client/view/trace_reader.hpp"
#include "daemon/base/errors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace poollab;
  Trace trace;
  try {
    trace = parse_trace({data, size}, "it");
  } catch (const BadInput&) {
    return 0;
  }
  const Timeline timeline = lay_out(parse_trace(to_chrome_json(trace), "its copy"));
  if ((draw_text(timeline, {}) + draw_svg(timeline, "")).find('\033') != std::string::npos)
    std::abort();
  return 0;
}
