// A rule, and its parser: CALL[,CALL...]:KEY=VALUE:..., with ';' between rules and '\' to escape.
// Plain data, no allocation: this runs inside other people's programs, before their main.
#pragma once

#include <chrono>
#include <limits>
#include <optional>

#include "shim/rules/calls.hpp"
#include "shim/rules/short_text.hpp"

namespace poollab::shim {

using Nanoseconds = std::chrono::nanoseconds;

enum class ThreadFilter : std::uint8_t { any, main, workers, named };

struct Rule {
  ShortText<509> text;
  CallSet calls = 0;
  CallSet calls_on_files = 0;  // from @file: not on pipes, sockets or terminals

  Nanoseconds delay{};
  Nanoseconds jitter{};
  bool hold = false;
  bool interruptible = false;
  int error = 0;

  double chance = 0;
  std::uint64_t first_match = 0;
  std::uint64_t last_match = 0;
  ShortText<509> path;
  ThreadFilter threads = ThreadFilter::any;
  ShortText<61> thread_name;
};

using Complaint = ShortText<400>;

// Takes the next rule's text off `rules`. Empty when none is left.
std::string_view take_rule(std::string_view& rules);

// On failure, the complaint quotes the offending text.
std::optional<Complaint> parse_rule(std::string_view text, Rule& rule);

// "1.5s", "200ms" or "50us". On failure, `problem` says why.
std::optional<Nanoseconds> parse_duration(std::string_view text, std::string_view& problem);

std::optional<std::uint64_t> parse_count(std::string_view text);

}  // namespace poollab::shim
