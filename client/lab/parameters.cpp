#include "client/lab/parameters.hpp"

#include <cmath>
#include <ctime>
#include <random>

#include "daemon/base/options.hpp"
#include "daemon/base/spin.hpp"
#include "daemon/work/subset_sum.hpp"

namespace poollab {
namespace {

// In processor time, so that other programs do not disturb it.
double subsets_per_ms() {
  constexpr int numbers = 24;
  MemoryBudget budget(SIZE_MAX);
  SubsetSum work({.numbers = std::vector<std::int64_t>(numbers, 2), .target = 1}, budget);
  std::string out;
  const std::clock_t start = std::clock();
  while (work.step(out) == Step::more) {
  }
  return std::ldexp(1, numbers) /
         (static_cast<double>(std::clock() - start + 1) * 1000 / CLOCKS_PER_SEC);
}

}  // namespace

Scope scope_of(const Facts& facts) {
  return [&facts](const std::string& name,
                  std::span<const Value> arguments) -> std::optional<Value> {
    if (name == "numbers" && arguments.size() == 1 &&
        std::holds_alternative<double>(arguments[0])) {
      static const double speed = std::max({subsets_per_ms(), subsets_per_ms(), subsets_per_ms()});
      return std::round(std::log2(speed * std::max(std::get<double>(arguments[0]), 0.01)));
    }
    return arguments.empty() ? facts.find(name) : std::nullopt;
  };
}

Facts choose_parameters(const Lab& lab, std::uint64_t seed, Audience audience) {
  Facts facts;
  facts.set("cores", static_cast<double>(usable_cores()));
  facts.set("seed", static_cast<double>(seed));
  // The standard fixes this engine's output, so a seed means the same on every machine.
  std::mt19937_64 random(seed + (static_cast<std::uint64_t>(lab.number) << 40));
  for (const Parameter& parameter : lab.parameters) {
    const bool varies = seed != 0 && !parameter.seeded.empty();
    Value value =
        evaluate(varies ? parameter.seeded[random() % parameter.seeded.size()] : parameter.value,
                 scope_of(facts));
    for (const Source& variable : parameter.variables) {
      const auto text = environment(variable.text);
      if (!text || audience != Audience::lesson) continue;
      value = static_cast<double>(
          parse_integer(*text, parameter.range, variable.text + ", for this lab"));
      break;
    }
    facts.set(parameter.name, value);
  }
  return facts;
}

}  // namespace poollab
