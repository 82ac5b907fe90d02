// The arithmetic in a lab file: numbers, 'text', names, + - * /, comparisons, and, or, not, and a
// few functions. Mistakes throw BadInput, starting with the file and line.
#pragma once

#include <functional>
#include <span>

#include "client/net/facts.hpp"

namespace poollab {

// Text from a lab file, and where it stands there.
struct Source {
  std::string text;
  std::string place;

  explicit operator bool() const { return !text.empty(); }
  [[noreturn]] void fail(std::string_view cause) const;
};

// The value of a name, or of a function of those arguments; nothing if there is no such name.
using Scope =
    std::function<std::optional<Value>(const std::string& name, std::span<const Value> arguments)>;

Value evaluate(const Source& expression, const Scope& scope);
double evaluate_number(const Source& expression, const Scope& scope);

// Replaces each {expression} with its value. {{ is a brace.
std::string expand(const Source& text, const Scope& scope);

// Only checks the syntax.
void check_expression(const Source& expression);
void check_template(const Source& text);

}  // namespace poollab
