#include "shim/rules/rule_book.hpp"

#include <linux/futex.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

namespace poollab::shim {
namespace {

Complaint complaint_of(std::string_view text) {
  Complaint complaint;
  complaint.append(text);
  return complaint;
}

bool lists(std::string_view rules, std::string_view wanted) {
  for (auto text = take_rule(rules); !text.empty(); text = take_rule(rules)) {
    if (text == wanted) return true;
  }
  return false;
}

}  // namespace

RuleEntry* RuleBook::find(std::string_view text) {
  for (RuleEntry& entry : entries()) {
    if (entry.rule.text.view() == text) return &entry;
  }
  return nullptr;
}

std::optional<Complaint> RuleBook::replace(std::string_view rules) {
  std::size_t needed = entries().size();
  std::string_view rest = rules;
  for (auto text = take_rule(rest); !text.empty(); text = take_rule(rest)) {
    Rule trial;
    if (auto complaint = parse_rule(text, trial)) return complaint;
    if (find(text) == nullptr && ++needed > capacity) {
      return complaint_of("a program may be given at most 1024 different rules in its life");
    }
  }

  // The new rules go in before the old come out, so that no call slips through between them.
  ++replacements_;
  CallSet named = always_watched_;
  rest = rules;
  for (auto text = take_rule(rest); !text.empty(); text = take_rule(rest)) {
    RuleEntry* entry = find(text);
    if (entry == nullptr) {
      entry = &entries_[entries().size()];
      parse_rule(text, entry->rule);
      ++count_;
    }
    if (!entry->in_force()) {
      entry->matched = 0;
      entry->term = edition();
    }
    named |= entry->rule.calls | entry->rule.calls_on_files;
  }
  watched_ |= named;
  for (RuleEntry& entry : entries()) {
    if (!entry.in_force() || lists(rules, entry.rule.text.view())) continue;
    ++entry.term;
    ::syscall(SYS_futex, &entry.term, FUTEX_WAKE, INT_MAX);
  }
  watched_ = named;
  return std::nullopt;
}

void RuleBook::watch_everything() {
  watched_ = always_watched_ = every_call;
}

std::optional<Complaint> RuleBook::choose_seed() {
  const char* text = std::getenv("POOLLAB_SEED");
  if (text == nullptr || *text == '\0') {
    std::uint32_t random = 0;  // short enough to type back in
    if (::getrandom(&random, sizeof random, GRND_NONBLOCK) > 0) seed_ = random;
    return std::nullopt;
  }
  const auto seed = parse_count(text);
  if (!seed) return complaint_of("POOLLAB_SEED must be a whole number, 0 or more");
  seed_ = *seed;
  return std::nullopt;
}

}  // namespace poollab::shim
