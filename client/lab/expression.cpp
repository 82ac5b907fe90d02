#include "client/lab/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "client/view/terminal.hpp"
#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

// Evaluates as it parses. With no scope, every value is a 1 and only the syntax can be wrong.
class Evaluator {
 public:
  Evaluator(const Source& source, const Scope* scope)
      : source_(source), scope_(scope), rest_(source.text) {}

  Value whole() {
    Value value = either();
    if (!trim(rest_).empty()) fail("unexpected " + quote(trim(rest_)));
    return value;
  }

  double number(const Value& value) const {
    if (const double* number = std::get_if<double>(&value)) return *number;
    if (scope_ != nullptr) fail(quote(to_text(value)) + " is not a number");
    return 1;
  }

 private:
  static Value truth(bool is_true) { return is_true ? 1.0 : 0.0; }

  [[noreturn]] void fail(const std::string& cause) const {
    source_.fail(fmt::format("in {}: {}", quote(source_.text), cause));
  }

  bool take(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    const std::string_view after = rest_.substr(token.size());
    if (is_name_character(token.back()) && !after.empty() && is_name_character(after.front()))
      return false;
    rest_ = after;
    return true;
  }

  Value either() {
    if (++depth_ > 50) fail("it is nested too deeply");
    Value value = both();
    while (take("or")) value = truth(number(both()) != 0 || number(value) != 0);
    --depth_;
    return value;
  }

  Value both() {
    Value value = comparison();
    while (take("and")) value = truth(number(comparison()) != 0 && number(value) != 0);
    return value;
  }

  Value comparison() {
    const bool negated = take("not");
    Value value = sum();
    if (take("==")) {
      value = truth(value == sum());
    } else if (take("!=")) {
      value = truth(value != sum());
    } else if (take("<=")) {
      value = truth(number(value) <= number(sum()));
    } else if (take(">=")) {
      value = truth(number(value) >= number(sum()));
    } else if (take("<")) {
      value = truth(number(value) < number(sum()));
    } else if (take(">")) {
      value = truth(number(value) > number(sum()));
    }
    return negated ? truth(number(value) == 0) : value;
  }

  Value sum() {
    Value value = product();
    for (bool plus = false; (plus = take("+")) || take("-");) {
      value = number(value) + ((plus ? 1 : -1) * number(product()));
    }
    return value;
  }

  Value product() {
    Value value = signed_atom();
    for (bool times = false; (times = take("*")) || take("/");) {
      const double right = number(signed_atom());
      if (!times && right == 0 && scope_ != nullptr) fail("division by zero");
      value = times ? number(value) * right : number(value) / right;
    }
    return value;
  }

  Value signed_atom() { return take("-") ? Value(-number(atom())) : atom(); }

  Value atom() {
    if (take("(")) {
      Value value = either();
      if (!take(")")) fail("a ) is missing");
      return value;
    }
    if (take("'")) {
      const std::size_t end = rest_.find('\'');
      if (end == std::string_view::npos) fail("a closing ' is missing");
      return std::string(std::exchange(rest_, rest_.substr(end + 1)).substr(0, end));
    }
    const auto length = static_cast<std::size_t>(
        std::ranges::find_if_not(rest_, is_name_character) - rest_.begin());
    if (length == 0) fail(rest_.empty() ? "it ends too soon" : "unexpected " + quote(rest_));
    const std::string word(std::exchange(rest_, rest_.substr(length)).substr(0, length));
    if (std::isdigit(static_cast<unsigned char>(word[0])) == 0) return name(word);
    double literal = 0;
    const char* const last = word.data() + word.size();
    if (std::from_chars(word.data(), last, literal).ptr != last)
      fail(quote(word) + " is not a number; times are in ms, with no unit");
    return literal;
  }

  Value name(const std::string& word) {
    std::vector<Value> arguments;
    if (take("(")) {
      arguments.push_back(either());
      while (take(",")) arguments.push_back(either());
      if (!take(")")) fail("a ) is missing");
    }
    if (scope_ == nullptr) return 1.0;
    if (auto value = built_in(word, arguments)) return *value;
    if (auto value = (*scope_)(word, arguments)) return *value;
    fail(arguments.empty() ? "nothing is named " + quote(word)
                           : fmt::format("no function {} takes {}", quote(word),
                                         counted(arguments.size(), "argument")));
  }

  std::optional<Value> built_in(std::string_view word, const std::vector<Value>& a) const {
    if (a.size() == 1 && word == "ceil") return std::ceil(number(a[0]));
    if (a.size() == 1 && word == "floor") return std::floor(number(a[0]));
    if (a.size() == 1 && word == "round") return std::round(number(a[0]));
    if (a.size() == 1 && word == "time") return time_text(from_ms(number(a[0])));
    if (a.size() == 2 && word == "min") return std::min(number(a[0]), number(a[1]));
    if (a.size() == 2 && word == "max") return std::max(number(a[0]), number(a[1]));
    if (a.size() == 2 && word == "has")
      return truth(to_text(a[0]).find(to_text(a[1])) != std::string::npos);
    if (a.size() == 3 && word == "if") return number(a[0]) != 0 ? a[1] : a[2];
    if (a.size() >= 2 && word == "pick") {
      const double index = number(a[0]);
      if (!(index >= 1 && index < static_cast<double>(a.size())))
        fail("pick has no item " + to_text(index));
      return a[static_cast<std::size_t>(index)];
    }
    return std::nullopt;
  }

  const Source& source_;
  const Scope* scope_;
  std::string_view rest_;
  int depth_ = 0;
};

std::string expand_in(const Source& source, const Scope* scope) {
  std::string out;
  std::string_view rest = source.text;
  for (std::size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
    out += rest.substr(0, open);
    rest.remove_prefix(open + 1);
    if (rest.starts_with('{')) {
      out += '{';
      rest.remove_prefix(1);
      continue;
    }
    const std::size_t close = rest.find('}');
    if (close == std::string_view::npos)
      source.fail("a { is never closed; write a brace itself as {{");
    const Source expression{std::string(rest.substr(0, close)), source.place};
    out += to_text(Evaluator(expression, scope).whole());
    rest.remove_prefix(close + 1);
  }
  return out.append(rest);
}

}  // namespace

void Source::fail(std::string_view cause) const {
  throw BadInput(fmt::format("{}: {}", place, cause));
}

Value evaluate(const Source& expression, const Scope& scope) {
  return Evaluator(expression, &scope).whole();
}

double evaluate_number(const Source& expression, const Scope& scope) {
  Evaluator evaluator(expression, &scope);
  return evaluator.number(evaluator.whole());
}

std::string expand(const Source& text, const Scope& scope) {
  return expand_in(text, &scope);
}

void check_expression(const Source& expression) {
  Evaluator(expression, nullptr).whole();
}

void check_template(const Source& text) {
  expand_in(text, nullptr);
}

}  // namespace poollab
