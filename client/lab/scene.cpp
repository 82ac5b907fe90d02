#include "client/lab/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "client/lab/parameters.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

Value number_if_it_is_one(const std::string& text) {
  double number = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  return error == std::errc{} && end == last ? Value(number) : Value(text);
}

void add_to_chart(Production& production, const Scene& scene, Stage& stage,
                  const std::string& label, Chart& chart) {
  chart.settings.push_back(label);
  chart.panels.resize(scene.plot.size());
  auto panel = chart.panels.begin();
  for (const Measure& measure : scene.plot) {
    const double value = evaluate_number(measure.value, stage.scope());
    production.facts.set(fmt::format("{}.{}", measure.name.text, chart.settings.size()), value);
    panel->title = expand(measure.title, stage.scope());
    panel->unit = measure.unit.text;
    panel++->values.push_back(value);
  }
}

// False if the scene cannot go on.
bool play_round(Production& production, const Scene& scene, std::size_t round,
                SceneResult& result) {
  std::string label;
  if (scene.sweep) {
    label = expand(scene.over[round], scope_of(production.facts));
    production.facts.set(scene.sweep.text, number_if_it_is_one(label));
    production.facts.set("round", static_cast<double>(round + 1));
    if (scene.label) label = expand(scene.label, scope_of(production.facts));
  }
  Stage stage(production, result.verdicts);
  const bool went_on = stage.perform(scene.steps);
  if (went_on) add_to_chart(production, scene, stage, label, result.chart);
  if (auto trace = stage.trace()) result.traces.emplace_back(label, *std::move(trace));
  if (!went_on || round + 1 < scene.over.size()) return went_on;

  if (!stage.perform(scene.after)) return false;
  if (scene.answer) result.answer = evaluate(scene.answer, stage.scope());
  result.explanation = expand(scene.explain, stage.scope());
  return true;
}

}  // namespace

Conclusion SceneResult::conclusion() const {
  const auto failed = std::ranges::find(verdicts, false, &Verdict::held);
  if (failed == verdicts.end() && mishap.empty()) return Conclusion::shown;
  const bool only_timing =
      std::ranges::all_of(verdicts, [](const Verdict& v) { return v.held || v.timing; });
  return only_timing && noisy && (mishap.empty() || too_slow) ? Conclusion::inconclusive
                                                              : Conclusion::not_shown;
}

void check_needs(const Lab& lab) {
  for (const Source& program : lab.needs) {
    if (find_program(program.text)) continue;
    throw std::runtime_error(
        fmt::format("lab {} needs {}, which is not on the PATH; install it first", lab.number,
                    quote(program.text)));
  }
}

bool applies(const Scene& scene, const Facts& facts) {
  return !scene.when || evaluate_number(scene.when, scope_of(facts)) != 0;
}

SceneResult play(Production& production, const Scene& scene) {
  SceneResult result;
  const NoiseMeter meter;
  try {
    for (std::size_t round = 0; round < std::max<std::size_t>(scene.over.size(), 1); ++round) {
      if (round > 0) production.narrate("\n");
      if (!play_round(production, scene, round, result)) break;
    }
  } catch (const Mishap& mishap) {
    result.mishap = mishap.what();
    result.too_slow = mishap.too_slow;
  }
  result.noisy = meter.was_noisy();
  return result;
}

std::string draw_verdicts(const SceneResult& result, const Terminal& terminal) {
  std::string out;
  const auto mark = [&](Ink ink, std::string_view sign, const std::string& text) {
    out += "  " + terminal.paint(ink, sign) + wrap(printable(text), 79, "    ").substr(3);
  };
  for (const Verdict& verdict : result.verdicts) {
    if (verdict.held) {
      mark(Ink::green, "✓", verdict.expected);
      continue;
    }
    mark(Ink::red, "✗", "Expected: " + verdict.expected);
    out += wrap(verdict.measured, 79, "    Measured: ");
    if (result.conclusion() != Conclusion::inconclusive) out += wrap(verdict.why, 79, "    Why: ");
    break;
  }
  std::istringstream lines(result.mishap);
  if (std::string line; std::getline(lines, line)) mark(Ink::red, "✗", "Failed: " + line);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) out += "    " + printable(line) + "\n";
  }
  if (result.conclusion() == Conclusion::inconclusive) {
    out += "\n" + wrap(
                      "Inconclusive: other programs kept this machine too busy to tell. Run it "
                      "again when the machine is quiet.",
                      79);
  }
  return out;
}

}  // namespace poollab
