#include "client/view/trace_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <unordered_map>

#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

namespace json = boost::json;

constexpr std::size_t trace_limit_bytes = std::size_t{512} << 20;

// The fields of one JSON object, with errors that name the field.
class Fields {
 public:
  explicit Fields(const json::value& value) : object_(value.if_object()) {
    if (object_ == nullptr) throw BadInput("an object was expected");
  }

  bool has(std::string_view key) const { return object_->contains(key); }

  const json::value& at(std::string_view key) const {
    if (const json::value* value = object_->if_contains(key)) return *value;
    throw BadInput(fmt::format("\"{}\" is missing", key));
  }

  std::string_view text(std::string_view key) const {
    if (const json::string* text = at(key).if_string()) return *text;
    throw BadInput(fmt::format("\"{}\" is not a string", key));
  }

  std::uint64_t count(std::string_view key) const {
    boost::system::error_code error;
    const auto number = at(key).to_number<std::int64_t>(error);
    if (error || number < 0) throw BadInput(fmt::format("\"{}\" is not a count", key));
    return static_cast<std::uint64_t>(number);
  }

  Duration time(std::string_view key) const {
    constexpr double three_years_us = 1e14;
    boost::system::error_code error;
    const auto us = at(key).to_number<double>(error);
    const bool in_range = us >= 0 && us <= three_years_us;  // and not NaN
    if (error || !in_range) throw BadInput(fmt::format("\"{}\" is not a time", key));
    return from_ms(us / 1000);
  }

 private:
  const json::object* object_;
};

class Reader {
 public:
  explicit Reader(Trace& trace) : trace_(trace) {}

  void add(const Fields& event) {
    const std::string_view phase = event.text("ph");
    if (phase == "M" && event.text("name") == "thread_name") add_row(event);
    if (phase == "X" || phase == "b") add_span(event, phase == "b");
    if (phase != "e") return;
    const auto begun = open_.extract(event.count("id"));
    if (!begun) throw BadInput("it ends something that never began");
    Span& span = trace_.rows[begun.mapped().row].spans[begun.mapped().span];
    span.end = std::max(span.start, event.time("ts"));
  }

 private:
  struct Place {
    std::size_t row;
    std::size_t span;
  };

  void add_row(const Fields& event) {
    const Fields args(event.at("args"));
    const auto* const kind = std::ranges::find(row_kind_names, args.text("kind"));
    if (kind == row_kind_names.end()) throw BadInput("its \"kind\" is unknown");
    rows_[event.count("tid")] = trace_.rows.size();
    trace_.rows.push_back({static_cast<RowKind>(kind - row_kind_names.begin()),
                           std::string(args.text("group")), std::string(args.text("name")),
                           args.time("from")});
    if (args.has("until")) trace_.rows.back().until = args.time("until");
  }

  void add_span(const Fields& event, bool ends_later) {
    const auto row = rows_.find(event.count("tid"));
    if (row == rows_.end()) throw BadInput("its thread has not been named");
    const Fields args(event.at("args"));
    Span span{std::string(event.text("name")), std::string(args.text("detail")), event.time("ts")};
    span.end = span.start + (ends_later ? Duration{} : event.time("dur"));
    if (args.has("outcome")) span.outcome = args.text("outcome");
    if (args.has("answered")) span.answered = args.time("answered");
    std::vector<Span>& spans = trace_.rows[row->second].spans;
    if (ends_later) open_[event.count("id")] = {row->second, spans.size()};
    spans.push_back(std::move(span));
  }

  Trace& trace_;
  std::unordered_map<std::uint64_t, std::size_t> rows_;
  std::unordered_map<std::uint64_t, Place> open_;
};

}  // namespace

Trace parse_trace(std::string_view text, std::string_view what) {
  std::string place = "not a poollab trace";
  std::size_t events_read = 0;
  try {
    json::monotonic_resource memory;
    boost::system::error_code error;
    const json::value document = json::parse(text, error, &memory);
    if (error) throw BadInput("as JSON, " + error.message());

    const Fields other(Fields(document).at("otherData"));
    if (other.count("poollab") > trace_format_version) throw BadInput("it is from a newer poollab");
    const json::array* events = Fields(document).at("traceEvents").if_array();
    if (events == nullptr) throw BadInput("\"traceEvents\" is not an array");

    Trace trace{{}, TimePoint(Duration(other.count("origin_ns"))), other.count("dropped")};
    Reader reader(trace);
    for (const json::value& event : *events) {
      ++events_read;
      reader.add(Fields(event));
    }
    return trace;
  } catch (const BadInput& error) {
    if (events_read > 0) place = fmt::format("event {}", events_read);
    throw BadInput(fmt::format("{}: {}: {}", what, place, error.what()));
  }
}

Trace read_trace(const fs::path& file) {
  return parse_trace(read_file(file, trace_limit_bytes), printable(file.native()));
}

}  // namespace poollab
