#include "client/net/plan.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"
#include "daemon/http/parameters.hpp"
#include "daemon/work/subset_sum.hpp"
#include "shim/rules/rule.hpp"

namespace poollab {
namespace {

constexpr std::int64_t most_at_once = 10'000;
constexpr double most_in_a_load = 5'000'000;

// With no operand, or "-", the numbers are on standard input.
std::string numbers_from(const Arguments& operands) {
  const bool piped =
      operands == Arguments{"-"} || (operands.empty() && ::isatty(STDIN_FILENO) == 0);
  if (!piped && operands.empty())
    throw BadInput("sum needs numbers: poollab sum --target 0 1 2 -3");
  const std::string text =
      piped ? read_file("/dev/stdin") : fmt::to_string(fmt::join(operands, " "));
  const std::vector<std::int64_t> numbers = parse_integers(text, number_range, "the numbers");
  check_count(numbers.size(), "the numbers");
  return fmt::to_string(fmt::join(numbers, ","));
}

}  // namespace

Duration read_duration(const OptionValue& value) {
  std::string_view problem;
  if (const auto time = shim::parse_duration(value.text, problem)) return *time;
  throw BadInput(fmt::format("{}: {} {}", value.origin, quote(value.text), problem));
}

ApiRequest Plan::nth(std::size_t index) const {
  if (id.empty()) return request;
  const std::string name = count > 1 || numbered ? fmt::format("{}-{}", id, index + 1) : id;
  const char joint = request.target.find('?') == std::string::npos ? '?' : '&';
  return {request.method, request.target + joint + "id=" + percent_encode(name)};
}

PlanReader::PlanReader(std::string verb, Options& options) : plan_{.verb = std::move(verb)} {
  using Given = const OptionValue&;
  if (plan_.verb == "load") {
    plan_.per_second = 100;
    options.add(
        {"rate", "N", "requests a second, whether or not answers come (100)",
         [this](Given v) { plan_.per_second = static_cast<double>(v.count({1, 1'000'000})); }});
    options.add({"duration", "TIME", "how long to send for (5s)",
                 [this](Given v) { duration_ = read_duration(v); }});
    return;
  }
  options.add({"count,n", "K", "send K at once, and show when each finished", [this](Given v) {
                 plan_.count = v.count({1, most_at_once});
                 plan_.numbered = true;
               }});
  if (plan_.verb == "sum") {
    options.add({"target", "N", "the sum to look for",
                 [this](Given v) { target_ = parse_integer(v.text, number_range, v.origin); }});
    options.add({"algo", "NAME", "split, or brute to try every subset (split)", [this](Given v) {
                   extra_query_ +=
                       fmt::format("&algo={}", algorithm_names.at(v.index_in(algorithm_names)));
                 }});
  }
  if (plan_.verb == "sum" || plan_.verb == "readdir" || plan_.verb == "get") {
    options.add_text("id", "NAME", "name the job, to cancel it by; with -n, NAME-1 and so on",
                     plan_.id);
    options.add({"timeout-ms", "N", "the job's deadline", [this](Given v) {
                   extra_query_ += fmt::format("&timeout_ms={}", v.milliseconds(1) / 1ms);
                 }});
  }
}

Options::Operands PlanReader::operand_rule() const {
  return plan_.verb == "load" ? Options::Operands::end_the_options : Options::Operands::anywhere;
}

Plan PlanReader::finish_load(const Arguments& operands) const {
  Plan plan = parse_plan(operands.empty() ? Arguments{"ping"} : operands);
  if (plan.per_second > 0 || plan.numbered) throw BadInput("load repeats one request, without -n");
  const double count = std::ceil(plan_.per_second * to_seconds(duration_));
  if (count < 1 || count > most_in_a_load) {
    throw BadInput(
        fmt::format("--rate times --duration must be from 1 to {:.0f} requests", most_in_a_load));
  }
  plan.per_second = plan_.per_second;
  plan.count = static_cast<std::size_t>(count);
  return plan;
}

Plan PlanReader::finish(const Arguments& operands) {
  const std::string& verb = plan_.verb;
  const auto expect = [&](std::size_t least, std::size_t most, std::string_view what) {
    if (operands.size() < least || operands.size() > most)
      throw BadInput(fmt::format("{} takes {}", verb, what));
  };
  if (verb == "load") return finish_load(operands);
  if (verb == "ping") {
    expect(0, 0, "no operand");
    plan_.request = {"GET", "/"};
  } else if (verb == "readdir") {
    expect(0, 1, "one directory; quote a name that has spaces");
    plan_.request = {"GET",
                     "/readdir?path=" + percent_encode(operands.empty() ? "." : operands[0])};
  } else if (verb == "sum") {
    if (!target_) throw BadInput("sum needs --target: poollab sum --target 0 1 2 -3");
    plan_.request = {"GET",
                     fmt::format("/subsetSum?data={}&sum={}", numbers_from(operands), *target_)};
  } else if (verb == "cancel") {
    expect(1, 1, "one job's id; 'poollab get /jobs' lists them");
    plan_.request = {"POST", "/cancel?id=" + percent_encode(operands[0])};
  } else if (verb == "resize") {
    expect(2, 2, "a pool and a size: poollab resize io 8");
    plan_.request = {"POST", fmt::format("/pool?name={}&size={}", percent_encode(operands[0]),
                                         parse_integer(operands[1], {1, INT32_MAX}, "the size"))};
  } else if (verb == "get") {
    expect(1, 1, "one path: poollab get /stats");
    if (printable(operands[0]) != operands[0] || operands[0].find(' ') != std::string::npos) {
      throw BadInput("get: write spaces and control characters in the path as %20 and the like");
    }
    plan_.request = {"GET", operands[0].starts_with('/') ? operands[0] : "/" + operands[0]};
    if (!extra_query_.empty() && operands[0].find('?') == std::string::npos) extra_query_[0] = '?';
  } else {
    throw BadInput(fmt::format(
        "{} is not a request: ping, readdir, sum, cancel, resize, get or load", quote(verb)));
  }
  plan_.request.target += extra_query_;
  return plan_;
}

Plan parse_plan(const Arguments& words) {
  Options options;
  PlanReader reader(words.empty() ? "" : words[0], options);
  const Arguments rest(words.begin() + (words.empty() ? 0 : 1), words.end());
  return reader.finish(options.read_command_line(rest, reader.operand_rule()));
}

}  // namespace poollab
