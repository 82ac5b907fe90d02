#include "client/lab/exercise.hpp"

#include <fmt/format.h>

#include "client/lab/parameters.hpp"
#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

const Exercise& exercise_of(const Lab& lab) {
  if (!lab.exercise) throw BadInput(fmt::format("lab {} has no exercise", lab.number));
  return *lab.exercise;
}

}  // namespace

Homework::Homework(const Lab& lab, const Places& places, std::uint64_t seed)
    : lab_(lab),
      exercise_(exercise_of(lab)),
      places_(places),
      facts_(choose_parameters(lab, seed, Audience::grader)) {}

std::string Homework::task() const {
  return wrap(expand(exercise_.task, scope_of(facts_)), 79);
}

std::vector<std::string> Homework::hints() const {
  std::vector<std::string> hints;
  hints.reserve(exercise_.hints.size());
  for (const Source& hint : exercise_.hints) hints.push_back(expand(hint, scope_of(facts_)));
  return hints;
}

fs::path Homework::given_file(std::string_view stem) const {
  return lab_.folder / fs::path(stem).replace_extension(fs::path(exercise_.file).extension());
}

// The lab's own answer files are formulas, since the right answer depends on the seed.
std::string Homework::content_of(const fs::path& file) const {
  const std::string content = read_file(file);
  const bool is_formula =
      file.extension() == ".toml" && fs::equivalent(fs::absolute(file).parent_path(), lab_.folder);
  return is_formula ? expand({content, printable(file.native())}, scope_of(facts_)) : content;
}

std::string Homework::solution() const {
  return content_of(given_file("solution"));
}

bool Homework::is_begun() const {
  return fs::exists(work_path()) && read_file(work_path()) != content_of(given_file("starter"));
}

fs::path Homework::work_file() const {
  if (!fs::exists(work_path())) {
    fs::create_directories(work_path().parent_path());
    write_file(work_path(), content_of(given_file("starter")));
  }
  return work_path();
}

// The starter says which answers there must be, and of what type.
void Homework::add_answers(const fs::path& file, Facts& facts) const {
  for (const auto& [name, value] : read_answers(content_of(file), file))
    facts.set("answer." + name, value);
  for (const auto& [name, example] :
       read_answers(content_of(given_file("starter")), given_file("starter"))) {
    const auto value = facts.find("answer." + name);
    if (value && value->index() == example.index()) continue;
    throw BadInput(
        fmt::format("{} needs a line like: {} = {}", short_path(file), name,
                    example.index() == 0 ? to_text(example) : json_string(to_text(example))));
  }
}

Conclusion Homework::grade(const fs::path& file, const Terminal& terminal,
                           const std::function<void(std::string_view)>& narrate) const {
  check_needs(lab_);
  Facts facts = facts_;
  try {
    if (fs::path(exercise_.file).extension() == ".toml") add_answers(file, facts);
  } catch (const BadInput& error) {
    narrate(draw_verdicts({.mishap = error.what()}, terminal));
    return Conclusion::not_shown;
  }
  Production production{lab_, places_, facts, narrate, {{exercise_.file, file}}};
  for (const Scene& scene : exercise_.scenes) {
    if (!applies(scene, facts)) continue;
    narrate("\n" + terminal.paint(Ink::bold, printable(expand(scene.title, scope_of(facts)))) +
            "\n");
    const SceneResult result = play(production, scene);
    narrate(draw_verdicts(result, terminal));
    if (result.conclusion() != Conclusion::shown) return result.conclusion();
  }
  return Conclusion::shown;
}

}  // namespace poollab
