#include "client/lab/lesson.hpp"

#include <fmt/format.h>

#include <iostream>

#include "client/lab/exercise.hpp"
#include "client/lab/parameters.hpp"
#include "client/lab/progress.hpp"
#include "client/lab/words.hpp"
#include "client/view/timeline.hpp"
#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

constexpr std::size_t width = 79;

class Lesson {
 public:
  Lesson(const Lab& lab, const Places& places, std::uint64_t seed)
      : lab_(lab),
        places_(places),
        seed_(seed),
        facts_(choose_parameters(lab, seed, Audience::lesson)) {
    facts_.set("interactive", interactive_ ? 1.0 : 0.0);
    facts_.set("poollab",
               places.in_checkout ? shell_word(short_path(places.bin / "poollab")) : "poollab");
    terminal_.columns = std::min<std::size_t>(terminal_.columns, 80);
  }

  Conclusion teach() {
    check_needs(lab_);
    update_progress(places_.work, lab_.name(),
                    [this](LabProgress& progress) { progress.seed = seed_; });
    fs::create_directories(saved_in_);
    show(fmt::format(
        "\n{}{}\n\n",
        terminal_.paint(Ink::bold, fmt::format("Lab {}: {}", lab_.number, printable(lab_.title))),
        seed_ != 0 ? fmt::format(" (seed {})", seed_) : ""));
    show(wrap(text(lab_.intro), width));

    std::size_t number = 0;
    for (const Scene& scene : lab_.scenes) {
      if (!applies(scene, facts_)) continue;
      if (++number > 1) prompt("\nPress Enter to go on. ");
      const Conclusion conclusion = teach(scene, number);
      if (conclusion == Conclusion::not_shown)
        show("\nThis run did not show what the lab says, so the lab stops here.\n");
      if (conclusion != Conclusion::shown) return conclusion;
    }
    update_progress(places_.work, lab_.name(), [](LabProgress& progress) { progress.ran = true; });
    conclude();
    return Conclusion::shown;
  }

 private:
  std::string text(const Source& source) const { return expand(source, scope_of(facts_)); }

  void heading(std::string_view title) const {
    const std::string left = "── " + clip(printable(title), width - 5) + " ";
    show("\n" + terminal_.paint(Ink::bold, left + repeat("─", width - width_of(left))) + "\n\n");
  }

  void stage_word(std::string_view word) const { show(terminal_.paint(Ink::bold, word) + "\n"); }

  std::string prompt(std::string_view question) const {
    if (!interactive_) return "";
    show(terminal_.paint(Ink::faint, question));
    std::string line;
    std::getline(std::cin, line);
    return std::string(trim(line));
  }

  // A number, or a choice counted from 1. Nothing if the learner passes.
  std::optional<double> ask(const Scene& scene) const {
    stage_word("Predict");
    show(wrap(text(scene.ask), width, "  "));
    char letter = 'a';
    for (const Source& choice : scene.choices)
      show(wrap(text(choice), width, fmt::format("    {}) ", letter++)));
    for (;;) {
      const std::string reply =
          prompt(scene.choices.empty() ? "  A whole number, or Enter to pass: "
                                       : "  A letter, or Enter to pass: ");
      if (reply.empty()) return std::nullopt;
      const int choice = std::tolower(static_cast<unsigned char>(reply[0])) - 'a' + 1;
      const bool is_letter = reply.size() == 1 || reply.substr(1) == ")";
      if (is_letter && choice >= 1 && choice <= std::ssize(scene.choices)) return choice;
      if (!scene.choices.empty()) {
        show(fmt::format("  That will not do: type a letter from a to {:c}.\n", letter - 1));
        continue;
      }
      try {
        return static_cast<double>(parse_integer(reply, {0, INT32_MAX}, "  That will not do"));
      } catch (const BadInput& error) {
        show(fmt::format("{}.\n", error.what()));
      }
    }
  }

  std::string answer_text(const Scene& scene, const Value& value) const {
    const double* const index = std::get_if<double>(&value);
    const bool is_choice =
        index != nullptr && *index >= 1 && *index <= static_cast<double>(scene.choices.size());
    return is_choice ? text(scene.choices[static_cast<std::size_t>(*index) - 1]) : to_text(value);
  }

  void compare(const Scene& scene, std::optional<double> guess, const Value& answer) const {
    const std::string measured = answer_text(scene, answer);
    if (guess) {
      const Prediction prediction{answer_text(scene, *guess), measured};
      update_progress(places_.work, lab_.name(), [&](LabProgress& progress) {
        progress.predictions.emplace(text(scene.ask), prediction);
      });
      show(wrap(prediction.predicted, width, "  You predicted: "));
    }
    const bool surprised = guess && Value(*guess) != answer;
    show(wrap(measured + (surprised ? " (not what you predicted)" : ""), width,
              "  Measured:      "));
  }

  void show_pictures(const Scene& scene, const SceneResult& result, std::size_t number) const {
    const std::string title = fmt::format("Lab {}: {}", lab_.number, text(scene.title));
    std::size_t round = 0;
    for (const auto& [label, trace] : result.traces) {
      const std::string stem = scene.sweep ? fmt::format("scene-{}-{}", number, ++round)
                                           : fmt::format("scene-{}", number);
      const Timeline timeline =
          lay_out(trace, scene.axis ? from_ms(evaluate_number(scene.axis, scope_of(facts_))) : 0s);
      write_file(saved_in_ / (stem + ".json"), to_chrome_json(trace));
      write_file(saved_in_ / (stem + ".svg"),
                 draw_svg(timeline, label.empty() ? title : fmt::format("{}, {}", title, label)));
      if (!scene.timeline) continue;
      show((label.empty() ? "" : terminal_.paint(Ink::bold, printable(label)) + "\n") +
           draw_text(timeline, terminal_) + "\n");
    }
    if (result.chart.panels.empty()) return;
    write_file(saved_in_ / fmt::format("scene-{}-chart.svg", number),
               draw_svg(result.chart, title));
    show(draw_text(result.chart, terminal_) + "\n");
  }

  Conclusion teach(const Scene& scene, std::size_t number) {
    heading(fmt::format("{}. {}", number, text(scene.title)));
    if (scene.say) show(wrap(text(scene.say), width) + "\n");
    const std::optional<double> guess = scene.ask ? ask(scene) : std::nullopt;
    if (scene.ask) show("\n");

    // A scene may run nothing that it shows.
    bool narrated = false;
    const auto narrate = [&](std::string_view lines) {
      if (!narrated && trim(lines).empty()) return;
      if (!std::exchange(narrated, true)) stage_word("Run");
      show(lines);
    };
    Production production{lab_, places_, facts_, narrate};
    const SceneResult result = play(production, scene);
    if (narrated) show("\n");
    stage_word("See");
    show_pictures(scene, result, number);
    const Conclusion conclusion = result.conclusion();
    if (result.answer && conclusion == Conclusion::shown) compare(scene, guess, *result.answer);
    show(draw_verdicts(result, terminal_));
    if (conclusion != Conclusion::shown || result.explanation.empty()) return conclusion;

    show("\n");
    stage_word("Why");
    show(wrap(result.explanation, width, "  ") + wrap(text(scene.read), width, "  Read: "));
    return conclusion;
  }

  void conclude() const {
    heading(lab_.exercise ? "Your turn" : "Done");
    if (lab_.exercise) {
      const Homework homework(lab_, places_, seed_);
      show(homework.task() + "\n");
      show(fmt::format("  Edit      {}\n  Check     {}\n  Stuck?    {}\n",
                       short_path(homework.work_file()), places_.how_to("check", lab_.number),
                       places_.how_to("hint", lab_.number)));
    }
    show(fmt::format("  Guide     {}\n  Pictures  {}/\n", short_path(lab_.folder / "README.md"),
                     short_path(saved_in_)));
    if (places_.in_checkout)
      show("\nTo paste the $ commands, first: export PATH=\"$PWD/build/bin:$PATH\"\n");
  }

  const Lab& lab_;
  const Places& places_;
  std::uint64_t seed_;
  Facts facts_;

  Terminal terminal_ = Terminal::at();
  bool interactive_ = terminal_.is_terminal && ::isatty(STDIN_FILENO) == 1;
  fs::path saved_in_ = places_.runs / lab_.name();
};

}  // namespace

Conclusion teach(const Lab& lab, const Places& places, std::uint64_t seed) {
  return Lesson(lab, places, seed).teach();
}

}  // namespace poollab
