#include "client/lab/expression.hpp"

#include "client/lab/parameters.hpp"
#include "tests/support/catch.hpp"

namespace poollab {
namespace {

std::string expanded(const std::string& text) {
  Facts facts;
  facts.set("workers", 4.0);
  facts.set("order", 1.0);
  facts.set("list.body", "hello");
  return expand({text, "lab.toml:7"}, scope_of(facts));
}

TEST_CASE("expressions have the usual precedence", "[expression]") {
  CHECK(expanded("{1 + 2 * 3 - -1} {10 - 4 - 3} {12 / 3 / 2} {ceil(6 / workers)} {1 / 3}") ==
        "8 3 2 2 0.333");
  CHECK(expanded("{1 < 2 and not 2 <= 1} {0 or 0} {0 and 0 or order} {'a' == 'a'}") == "1 0 1 1");
  CHECK(expanded("{if(has(list.body, 'ell'), pick(2, 'a', 'b'), 'c')} {time(1500)} {{x}") ==
        "b 1.50 s {x}");
}

TEST_CASE("a bad expression gives its place and cause", "[expression]") {
  CHECK_THROWS_WITH(expanded("{wokers}"), "lab.toml:7: in 'wokers': nothing is named 'wokers'");
  CHECK_THROWS_WITH(expanded("{1 +}"), has("ends too soon"));
  CHECK_THROWS_WITH(expanded("{1s}"), has("times are in ms"));
  CHECK_THROWS_WITH(expanded("{1 / 0}"), has("division by zero"));
  CHECK_THROWS_WITH(expanded("{list.body + 1}"), has("'hello' is not a number"));
  CHECK_THROWS_WITH(expanded("{workers"), has("never closed"));
  CHECK_THROWS_WITH(expanded("{" + std::string(5000, '(') + "}"), has("nested too deeply"));
}

}  // namespace
}  // namespace poollab
