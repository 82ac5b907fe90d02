#include "daemon/base/text.hpp"

#include <random>

#include "client/lab/words.hpp"
#include "client/view/terminal.hpp"
#include "daemon/base/address.hpp"
#include "daemon/base/numbers.hpp"
#include "daemon/work/name_list.hpp"
#include "tests/support/catch.hpp"

namespace poollab {
namespace {

using Numbers = std::vector<std::int64_t>;
constexpr Range wide{-1000, 1000};

TEST_CASE("numbers are read as people type them", "[text]") {
  const std::string text = GENERATE("[1,-2,3]", "1,-2,3", "1 -2 3", " [ 1, -2,  +3 ] ",
                                    "1\r\n-2\r\n3\r\n", "1,\t-2 , 3,");
  CHECK(parse_integers(text, wide, "data") == Numbers{1, -2, 3});
}

TEST_CASE("a bad number is refused with its cause", "[text]") {
  CHECK(parse_integers("[]", wide, "data").empty());
  CHECK_THROWS_WITH(parse_integers("1,–4", wide, "data"), has("typographic dash (U+2013)"));
  CHECK_THROWS_WITH(parse_integers("1，2", wide, "data"), has("full-width comma"));
  CHECK_THROWS_WITH(parse_integers("1.5", wide, "data"), "data: '1.5' is not a whole number");
  CHECK_THROWS_WITH(parse_integers("1,,2", wide, "data"), has("comma has no number"));
  CHECK_THROWS_WITH(parse_integers("[1,2", wide, "data"), has("unmatched bracket"));
  CHECK_THROWS_WITH(parse_integers("[[[[1]]]]", wide, "data"), has("not a whole number"));
  CHECK_THROWS_WITH(parse_integer("1001", wide, "sum"), has("from -1000 to 1000"));
  CHECK_THROWS_WITH(parse_integer("99999999999999999999", wide, "sum"), has("out of range"));
  CHECK_THROWS_WITH(parse_integer("+-1", wide, "sum"), has("not a whole number"));
}

TEST_CASE("bad UTF-8 is replaced as Node replaces it", "[text]") {
  CHECK(valid_utf8("caf\xE9.txt") == "caf\uFFFD.txt");
  CHECK(valid_utf8("\xE4\xB8x") == "\uFFFDx");
  CHECK(valid_utf8("\xF0\x9F\x98") == "\uFFFD");
  CHECK(valid_utf8("\xC0\x80") == "\uFFFD\uFFFD");
  CHECK(valid_utf8("\xED\xA0\x80") == "\uFFFD\uFFFD\uFFFD");
  CHECK(valid_utf8("中文😀") == "中文😀");
}

TEST_CASE("text stays text", "[text]") {
  CHECK(json_string("a\"b\\c\n\x01中") == R"("a\"b\\c\n\u0001中")");
  CHECK(printable("\033[2Ja\nb\u009b") == R"(\u001b[2Ja\nb\u009b)");
  CHECK(width_of("中a") == 3);
  CHECK(pad("中文字", 4) == "中… ");
  for (const std::string word : {"plain", "a b", "it's", "$(seq 3)", "\"", ""}) {
    CHECK(split_words("x " + shell_word(word)) == Arguments{"x", word});
  }
  CHECK(split_words("sum $(seq 2 2 6)") == Arguments{"sum", "2", "4", "6"});
}

TEST_CASE("only this machine's own names are loopback", "[text]") {
  for (const char* name :
       {"localhost", "LOCALHOST:8000", "127.0.0.1:1", "127.9.9.9", "[::1]", "[::1]:80"})
    CHECK(names_loopback(name));
  for (const char* name : {"", "localhost.example", "127.0.0.1.example", "0.0.0.0:80", "[::]:80"})
    CHECK_FALSE(names_loopback(name));
}

TEST_CASE("names sort bytewise", "[text]") {
  std::mt19937_64 random(4);
  for (const std::size_t count : {0U, 1U, 50U, 5000U}) {
    std::vector<std::string> names(count);
    NameList list;
    for (std::string& name : names) {
      name.assign(random() % 3 * 8, 'p');
      for (std::size_t size = 1 + (random() % 12); size > 0; --size)
        name += "ab\x01\xFF"[random() % 4];
      list.add(name);
    }
    std::ranges::sort(names);
    list.sort();
    std::vector<std::string> sorted;
    sorted.reserve(count);
    for (std::size_t i = 0; i < list.size(); ++i) sorted.emplace_back(list[i]);
    CHECK((sorted == names));
  }
}

}  // namespace
}  // namespace poollab
