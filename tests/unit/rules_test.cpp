#include <fnmatch.h>

#include <memory>
#include <random>

#include "daemon/base/clock.hpp"
#include "shim/rules/faults.hpp"
#include "shim/rules/glob.hpp"
#include "tests/support/catch.hpp"

namespace poollab::shim {
namespace {

Rule parsed(std::string_view text) {
  Rule rule;
  if (const auto complaint = parse_rule(text, rule))
    throw std::runtime_error(std::string(complaint->view()));
  return rule;
}

// Which of `count` calls the rules fire on, as a string of x and dots.
std::string firings(RuleBook& book, const Attempt& attempt, int count) {
  std::string marks;
  while (count-- > 0) marks += next_fault(book, attempt) ? 'x' : '.';
  return marks;
}

std::unique_ptr<RuleBook> book_of(std::string_view rules) {
  auto book = std::make_unique<RuleBook>();
  REQUIRE_FALSE(book->replace(rules));
  return book;
}

const Attempt opening{Call::open, {AT_FDCWD, "/data/./logs/../db/x.db"}};

TEST_CASE("every key is read", "[rules]") {
  const Rule rule = parsed(
      R"( open, stat : delay=1.5ms:jitter=20us:error=EIO:p=.25:when=3..5:path=/a\:b*:thread=io-*:interruptible)");
  CHECK(rule.calls == set_of(Call::open, Call::stat));
  CHECK(rule.delay == 1500us);
  CHECK(rule.jitter == 20us);
  CHECK(rule.error == EIO);
  CHECK(rule.chance == 0.25);
  CHECK(rule.first_match == 3);
  CHECK(rule.last_match == 5);
  CHECK(glob_matches_path(rule.path.view(), "/a:bc"));
  CHECK(rule.thread_name.view() == "io-*");
  CHECK(rule.interruptible);
  CHECK(parsed("@dir,@net:hold").calls == (directory_calls | network_calls));
}

TEST_CASE("a bad rule names the offending text", "[rules]") {
  CHECK_THROWS_WITH(parsed("scandr:delay=1s"), has("'scandr' is not a call"));
  CHECK_THROWS_WITH(parsed("open:delay=100"), has("'delay=100' has no unit"));
  CHECK_THROWS_WITH(parsed("open:delay=-1s"), has("'delay=-1s' needs a time"));
  CHECK_THROWS_WITH(parsed("open:delay=99999999s"), has("longer than a day"));
  CHECK_THROWS_WITH(parsed("open:dealy=1s"), has("'dealy=1s' has no known key"));
  CHECK_THROWS_WITH(parsed("open:error=eio"), has("'error=eio' needs the name of an errno"));
  CHECK_THROWS_WITH(parsed("open:hold:p=10"), has("'p=10' needs a chance"));
  CHECK_THROWS_WITH(parsed("open:hold:when=5..3"), has("'when=5..3'"));
  CHECK_THROWS_WITH(parsed("open:delay=1s:delay=2s"), has("'delay=2s' repeats"));
  CHECK_THROWS_WITH(parsed("open:path=x"), has("does nothing"));
  CHECK_THROWS_WITH(parsed(":hold"), has("names no call"));
  CHECK_THROWS_WITH(parsed("\033[2J:hold"), has("'?[2J'"));
  CHECK_THROWS_WITH(parsed("open:hold:path=" + std::string(600, 'x')),
                    has("longer than 509 bytes"));
}

TEST_CASE("globs agree with fnmatch", "[rules]") {
  const std::array<std::string_view, 9> pieces{"a",    "b",    "/",     "*",  "?",
                                               "[ab]", "[!a]", "[a-c]", "\\*"};
  std::mt19937_64 random(5);
  for (int round = 0; round < 20000; ++round) {
    std::string pattern;
    std::string text;
    for (auto size = random() % 6; size > 0; --size) pattern += pieces.at(random() % pieces.size());
    for (auto size = random() % 7; size > 0; --size) text += "abc/*"[random() % 5];
    if (glob_matches(pattern, text) != (::fnmatch(pattern.c_str(), text.c_str(), 0) == 0))
      FAIL(pattern << " on " << text);
  }
  CHECK(glob_matches("?.txt", "中.txt"));
}

TEST_CASE("path sees the tidy absolute path, or its last parts", "[rules]") {
  for (const std::string pattern :
       {"/data/db/x.db", "/data/*", "*.db", "db/x.db", "x.db", "./x.db/"}) {
    CHECK(firings(*book_of("open:hold:path=" + pattern), opening, 1) == "x");
  }
  for (const std::string pattern : {"/data", "*logs*", "b/x.db", "/x.db"}) {
    CHECK(firings(*book_of("open:hold:path=" + pattern), opening, 1) == ".");
  }
}

TEST_CASE("when counts matching calls", "[rules]") {
  CHECK(firings(*book_of("open:hold:when=3"), opening, 6) == "..x...");
  CHECK(firings(*book_of("open:hold:when=3+"), opening, 6) == "..xxxx");
  CHECK(firings(*book_of("open:hold:when=3..5"), opening, 6) == "..xxx.");
  CHECK(firings(*book_of("stat:hold"), opening, 2) == "..");
}

TEST_CASE("chance and jitter have the stated spread", "[rules]") {
  const auto hits = std::ranges::count(firings(*book_of("open:hold:p=0.1"), opening, 10000), 'x');
  CHECK(std::abs(hits - 1000) < 120);

  const auto book = book_of("open:delay=10ms:jitter=2ms");
  std::vector<Nanoseconds> delays(1000);
  for (Nanoseconds& delay : delays) delay = next_fault(*book, opening).delay;
  const auto [least, most] = std::ranges::minmax(delays);
  CHECK((least >= 8ms && least < 8100us));
  CHECK((most <= 12ms && most > 11900us));
}

TEST_CASE("replacing rules keeps those that stay, and is all or nothing", "[rules]") {
  const auto book = book_of("open:hold:when=3;stat:hold");
  CHECK(firings(*book, opening, 2) == "..");
  CHECK(book->replace("read:hold;oops"));
  CHECK(book->watched() == set_of(Call::open, Call::stat));
  CHECK_FALSE(book->replace("open:hold:when=3"));
  CHECK(book->watched() == set_of(Call::open));
  CHECK(firings(*book, opening, 2) == "x.");
  CHECK_FALSE(book->replace(""));
  CHECK(book->watched() == 0);
}

}  // namespace
}  // namespace poollab::shim
