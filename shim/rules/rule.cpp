#include "shim/rules/rule.hpp"

#include <cerrno>
#include <charconv>
#include <cstring>

namespace poollab::shim {
namespace {

using namespace std::chrono_literals;
using Problem = std::string_view;  // empty if there is none
constexpr auto npos = std::string_view::npos;
constexpr std::uint64_t no_last_match = std::numeric_limits<std::uint64_t>::max();

std::string_view trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  text = after(text, text.find_first_not_of(blank));
  return first(text, text.find_last_not_of(blank) + 1);
}

// Takes text off up to the first separator that is not escaped. Escapes stay, for the glob.
std::string_view take_until(std::string_view& text, char separator) {
  std::size_t end = 0;
  while (end < text.size() && text[end] != separator) end += text[end] == '\\' ? 2U : 1U;
  const std::string_view taken = first(text, end);
  text = after(text, end + 1);
  return trim(taken);
}

// Takes "12", "1.5" or ".5" off the front. strtod would follow the program's locale.
std::optional<double> take_decimal(std::string_view& text) {
  double value = 0;
  double divisor = 0;  // until the point
  bool has_digit = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text[0] == '.' && divisor == 0) {
      divisor = 1;
    } else if (text[0] >= '0' && text[0] <= '9') {
      value = (value * 10) + (text[0] - '0');
      divisor *= 10;
      has_digit = true;
    } else {
      break;
    }
  }
  if (!has_digit) return std::nullopt;
  return divisor == 0 ? value : value / divisor;
}

Problem add_call(std::string_view name, Rule& rule) {
  const auto* const found = std::find(call_names.begin(), call_names.end(), name);
  if (found != call_names.end()) {
    rule.calls |= set_of(static_cast<Call>(found - call_names.begin()));
  } else if (name == "@dir") {
    rule.calls |= directory_calls;
  } else if (name == "@file") {
    rule.calls_on_files |= file_calls;
  } else if (name == "@net") {
    rule.calls |= network_calls;
  } else {
    return "is not a call. The calls are scandir, opendir, readdir, open, close, stat, read, "
           "write, "
           "fsync, rename, unlink, mkdir, connect and getaddrinfo; the groups @dir, @file and @net";
  }
  return {};
}

Problem set_duration(std::string_view value, Nanoseconds& target) {
  Problem problem;
  if (const auto time = parse_duration(value, problem)) target = *time;
  return problem;
}

Problem set_error(std::string_view value, Rule& rule) {
  if (value == "EWOULDBLOCK") value = "EAGAIN";
  if (value == "ENOTSUP") value = "EOPNOTSUPP";
  for (int error = 1; error < 256; ++error) {
    const char* name = ::strerrorname_np(error);
    if (name != nullptr && value == name) rule.error = error;
  }
  return rule.error != 0 ? "" : "needs the name of an errno, in capitals, such as EIO";
}

Problem set_chance(std::string_view value, Rule& rule) {
  const auto chance = take_decimal(value);
  rule.chance = chance.value_or(0);
  return chance && value.empty() && *chance <= 1 ? "" : "needs a chance from 0 to 1, such as 0.1";
}

Problem set_when(std::string_view value, Rule& rule) {
  const bool open_ended = value.ends_with('+');
  if (open_ended) value.remove_suffix(1);
  const std::size_t dots = open_ended ? npos : value.find("..");
  rule.first_match = parse_count(first(value, dots)).value_or(0);
  rule.last_match = open_ended ? no_last_match : rule.first_match;
  if (dots != npos) rule.last_match = parse_count(after(value, dots + 2)).value_or(0);
  const bool sound = rule.first_match >= 1 && rule.first_match <= rule.last_match;
  return sound ? "" : "needs a count from 1, as in when=3, when=3+ or when=3..5";
}

Problem set_thread(std::string_view value, Rule& rule) {
  rule.threads = ThreadFilter::named;
  if (value == "main") rule.threads = ThreadFilter::main;
  if (value == "workers") rule.threads = ThreadFilter::workers;
  const bool fits = rule.thread_name.append(value);
  return fits && !value.empty() ? "" : "needs main, workers or a short pattern for a thread's name";
}

Problem set_path(std::string_view value, Rule& rule) {
  rule.path.append(value);
  if (value.starts_with("~/")) return "has a ~, which only a shell expands; write the path out";
  return value.empty() ? "needs a pattern, such as /mnt/nfs/*" : "";
}

Problem set_flag(std::string_view value, bool& flag) {
  flag = true;
  return value.empty() ? "" : "takes no value";
}

struct Key {
  std::string_view name;
  Problem (*set)(std::string_view value, Rule& rule);
};

constexpr std::array<Key, 9> keys{{
    {"delay", [](std::string_view v, Rule& rule) { return set_duration(v, rule.delay); }},
    {"jitter", [](std::string_view v, Rule& rule) { return set_duration(v, rule.jitter); }},
    {"hold", [](std::string_view v, Rule& rule) { return set_flag(v, rule.hold); }},
    {"interruptible",
     [](std::string_view v, Rule& rule) { return set_flag(v, rule.interruptible); }},
    {"error", set_error},
    {"p", set_chance},
    {"when", set_when},
    {"path", set_path},
    {"thread", set_thread},
}};
constexpr unsigned keys_with_an_effect = 0b10111;  // delay, jitter, hold, error

Problem set_key(std::string_view field, Rule& rule, unsigned& seen) {
  const std::string_view name = take_until(field, '=');
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].name != name) continue;
    if ((seen & (1U << i)) != 0) return "repeats a key";
    seen |= 1U << i;
    return keys[i].set(trim(field), rule);
  }
  return "has no known key. The keys are delay, jitter, hold, interruptible, error, p, when, path "
         "and thread; a ':' in a value is written '\\:'";
}

// Control characters in a rule must not reach a terminal.
void append_quoted(Complaint& complaint, std::string_view text) {
  constexpr std::size_t longest = 80;
  complaint.append("'");
  char before = 0;
  for (const char c : first(text, longest)) {
    const auto byte = static_cast<unsigned char>(c);
    const bool control = byte < 0x20 || byte == 0x7F || (before == '\xC2' && byte < 0xA0);
    complaint.append(control ? "?" : std::string_view(&c, 1));
    before = c;
  }
  complaint.append(text.size() > longest ? "...'" : "'");
}

Complaint complain(std::string_view rule, std::string_view culprit, Problem problem) {
  Complaint complaint;
  complaint.append("bad rule ");
  append_quoted(complaint, rule);
  complaint.append(": ");
  if (culprit == rule) {
    complaint.append("it");
  } else {
    append_quoted(complaint, culprit);
  }
  complaint.append(" ");
  complaint.append(problem);
  return complaint;
}

}  // namespace

std::optional<std::uint64_t> parse_count(std::string_view text) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return count;
}

std::optional<Nanoseconds> parse_duration(std::string_view text, std::string_view& problem) {
  const auto number = take_decimal(text);
  const std::string_view unit = trim(text);
  const double scale = unit == "s"                    ? 1e9
                       : unit == "ms"                 ? 1e6
                       : unit == "us" || unit == "µs" ? 1e3
                                                      : 0;
  if (number && unit.empty() && *number != 0) {
    problem = "has no unit; add us, ms or s";
  } else if (!number || (scale == 0 && !unit.empty())) {
    problem = "needs a time such as 1.5s, 200ms or 50us";
  } else if (!(*number * scale <= std::chrono::duration<double, std::nano>(24h).count())) {
    problem = "is longer than a day";
  } else {
    return std::chrono::round<Nanoseconds>(
        std::chrono::duration<double, std::nano>(*number * scale));
  }
  return std::nullopt;
}

std::string_view take_rule(std::string_view& rules) {
  while (!rules.empty()) {
    if (const std::string_view rule = take_until(rules, ';'); !rule.empty()) return rule;
  }
  return {};
}

std::optional<Complaint> parse_rule(std::string_view text, Rule& rule) {
  rule = {};
  rule.chance = 1;
  rule.last_match = no_last_match;
  if (!rule.text.append(text)) return complain(text, text, "is longer than 509 bytes");

  std::string_view fields = text;
  std::string_view calls = take_until(fields, ':');
  if (calls.empty())
    return complain(text, text, "names no call; a rule looks like scandir:delay=1s");
  while (!calls.empty()) {
    const std::string_view call = take_until(calls, ',');
    if (const Problem problem = add_call(call, rule); !problem.empty())
      return complain(text, call, problem);
  }
  unsigned seen = 0;
  while (!fields.empty()) {
    const std::string_view field = take_until(fields, ':');
    if (const Problem problem = set_key(field, rule, seen); !problem.empty()) {
      return complain(text, field, problem);
    }
  }
  if ((seen & keys_with_an_effect) == 0)
    return complain(text, text, "does nothing; add delay=1s, hold or error=EIO");
  if (rule.hold && rule.delay + rule.jitter > 0s)
    return complain(text, text, "has both hold and a delay");
  return std::nullopt;
}

}  // namespace poollab::shim
