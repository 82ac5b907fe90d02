// Plays a scene through, every round of it, and gathers what it showed.
#pragma once

#include "client/lab/stage.hpp"
#include "client/view/chart.hpp"

namespace poollab {

// In order of exit status: 0, 1 and 3.
enum class Conclusion : std::uint8_t { shown = 0, not_shown = 1, inconclusive = 3 };

struct SceneResult {
  std::vector<Verdict> verdicts;
  std::vector<std::pair<std::string, Trace>> traces;  // each with its round's label
  Chart chart;
  std::optional<Value> answer;
  std::string explanation;
  std::string mishap;
  bool too_slow = false;  // the mishap was only that an answer never came
  bool noisy = false;

  Conclusion conclusion() const;
};

// Throws unless the programs that the lab needs are installed.
void check_needs(const Lab& lab);

bool applies(const Scene& scene, const Facts& facts);
SceneResult play(Production& production, const Scene& scene);

// Ticks and crosses. Of the verdicts that failed, only the first is spelled out.
std::string draw_verdicts(const SceneResult& result, const Terminal& terminal);

}  // namespace poollab
