#include "client/lab/lab.hpp"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>

#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

std::string place_of(const toml::source_region& region) {
  return fmt::format("{}:{}", printable(region.path ? *region.path : ""), region.begin.line);
}

[[noreturn]] void fail_at(const toml::node& node, std::string_view cause) {
  Source{"", place_of(node.source())}.fail(cause);
}

toml::table parse_toml(std::string_view text, const fs::path& file) {
  try {
    return toml::parse(text, file.native());
  } catch (const toml::parse_error& error) {
    Source{"", place_of(error.source())}.fail(printable(error.description()));
  }
}

enum class Form : std::uint8_t { plain, expression, text };

Source source_of(const toml::node& node, std::string_view key, Form form) {
  Source source{"", place_of(node.source())};
  if (const auto* text = node.as_string()) {
    source.text = text->get();
    std::erase(source.text, '\r');
  } else if (node.is_number()) {
    source.text = fmt::to_string(node.value_or(0.0));
  } else {
    fail_at(node, fmt::format("{} must be a string or a number", quote(key)));
  }
  if (form == Form::expression) check_expression(source);
  if (form == Form::text) check_template(source);
  return source;
}

// Reads a table's keys, and remembers which it was asked for, to refuse the rest.
class Keys {
 public:
  explicit Keys(const toml::node& node) : table_(node.as_table()) {
    if (table_ == nullptr) fail_at(node, "a table was expected here");
  }

  const toml::node* find(std::string_view key) {
    known_.push_back(key);
    return table_->get(key);
  }

  Source get(std::string_view key, Form form) {
    const toml::node* node = find(key);
    return node != nullptr ? source_of(*node, key, form) : Source{};
  }

  Source require(std::string_view key, Form form) {
    if (!table_->contains(key)) fail_at(*table_, fmt::format("{} is missing", quote(key)));
    return get(key, form);
  }

  bool flag(std::string_view key, bool otherwise) {
    const toml::node* node = find(key);
    if (node != nullptr && !node->is_boolean())
      fail_at(*node, fmt::format("{} must be true or false", quote(key)));
    return node != nullptr ? node->value_or(otherwise) : otherwise;
  }

  template <class Read>
  auto list(std::string_view key, Read read) {
    std::vector<std::invoke_result_t<Read, const toml::node&>> items;
    const toml::node* node = find(key);
    if (node == nullptr) return items;
    if (!node->is_array()) fail_at(*node, fmt::format("{} must be an array", quote(key)));
    for (const toml::node& item : *node->as_array()) items.push_back(read(item));
    return items;
  }

  std::vector<Source> sources(std::string_view key, Form form) {
    return list(key, [&](const toml::node& item) { return source_of(item, key, form); });
  }

  void refuse_others() const {
    for (const auto& [key, node] : *table_) {
      if (std::ranges::find(known_, key.str()) != known_.end()) continue;
      fail_at(node, fmt::format("unknown key {}; here there can be {}", quote(key.str()),
                                fmt::join(known_, ", ")));
    }
  }

 private:
  const toml::table* table_;
  std::vector<std::string_view> known_;
};

// In the order of Verb.
constexpr std::array<std::string_view, 14> verb_names{
    "daemon", "send", "call", "wait",  "until", "sleep", "inject",
    "kill",   "let",  "run",  "build", "draw",  "check", "investigate"};

LabStep read_step(const toml::node& node) {
  Keys keys(node);
  const auto* const name = std::ranges::find_if(
      verb_names, [&](std::string_view v) { return node.as_table()->contains(v); });
  if (name == verb_names.end())
    fail_at(node, fmt::format("a step needs one of {}", fmt::join(verb_names, ", ")));

  LabStep step{static_cast<Verb>(name - verb_names.begin())};
  const auto is = [&](auto... verbs) { return ((step.verb == verbs) || ...); };
  step.argument = keys.require(
      *name, is(Verb::until, Verb::sleep, Verb::check) ? Form::expression : Form::text);
  step.when = keys.get("when", Form::expression);
  if (is(Verb::send, Verb::call, Verb::run, Verb::draw)) step.as = keys.get("as", Form::plain);
  if (is(Verb::daemon)) step.inject = keys.get("inject", Form::text);
  if (is(Verb::wait, Verb::until, Verb::call)) step.within = keys.get("within", Form::expression);
  if (is(Verb::let)) step.be = keys.require("be", Form::expression);
  if (is(Verb::check)) step.says = keys.require("says", Form::text);
  if (is(Verb::until)) step.says = keys.get("says", Form::text);
  step.why = keys.get("why", Form::text);
  if (is(Verb::check)) step.timing = keys.flag("timing", false);
  if (is(Verb::daemon, Verb::send, Verb::call, Verb::run)) step.quiet = keys.flag("quiet", false);
  keys.refuse_others();
  return step;
}

Measure read_measure(const toml::node& node) {
  Keys keys(node);
  Measure measure{keys.require("name", Form::plain), keys.require("title", Form::text),
                  keys.require("value", Form::expression), keys.get("unit", Form::plain)};
  keys.refuse_others();
  return measure;
}

Scene read_scene(const toml::node& node) {
  Keys keys(node);
  Scene scene{.title = keys.require("title", Form::text),
              .when = keys.get("when", Form::expression),
              .say = keys.get("say", Form::text),
              .ask = keys.get("ask", Form::text),
              .answer = keys.get("answer", Form::expression),
              .explain = keys.get("explain", Form::text),
              .read = keys.get("read", Form::text),
              .axis = keys.get("axis", Form::expression),
              .choices = keys.sources("choices", Form::text),
              .steps = keys.list("steps", read_step),
              .sweep = keys.get("sweep", Form::plain),
              .label = keys.get("label", Form::text),
              .over = keys.sources("over", Form::text),
              .plot = keys.list("plot", read_measure),
              .after = keys.list("after", read_step)};
  scene.timeline = keys.flag("timeline", !scene.sweep);
  keys.refuse_others();
  if (scene.steps.empty()) fail_at(node, "a scene needs 'steps'");
  if (!scene.ask != !scene.answer) fail_at(node, "'ask' and 'answer' go together");
  if (!scene.sweep != scene.over.empty()) fail_at(node, "'sweep' and 'over' go together");
  return scene;
}

Parameter read_parameter(std::string_view name, const toml::node& node) {
  if (!node.is_table()) return {std::string(name), source_of(node, name, Form::expression)};
  Keys keys(node);
  Parameter parameter{std::string(name), keys.require("value", Form::expression),
                      keys.sources("seeded", Form::expression), keys.sources("env", Form::plain)};
  for (const auto& [key, bound] :
       {std::pair("min", &parameter.range.least), {"max", &parameter.range.most}}) {
    if (const Source given = keys.get(key, Form::plain))
      *bound = parse_integer(given.text, {0, INT32_MAX}, given.place);
  }
  keys.refuse_others();
  return parameter;
}

// In the order written, since each may use those above it.
std::vector<Parameter> read_parameters(const toml::node& node) {
  const Keys must_be_a_table(node);
  std::map<std::size_t, Parameter> by_line;
  for (const auto& [name, value] : *node.as_table()) {
    by_line.emplace((std::size_t{value.source().begin.line} << 16) + value.source().begin.column,
                    read_parameter(name.str(), value));
  }
  std::vector<Parameter> parameters;
  parameters.reserve(by_line.size());
  for (auto& [line, parameter] : by_line) parameters.push_back(std::move(parameter));
  return parameters;
}

Exercise read_exercise(const toml::node& node, const fs::path& folder) {
  Keys keys(node);
  const Source file = keys.require("file", Form::plain);
  Exercise exercise{file.text, keys.require("task", Form::text), keys.sources("hints", Form::text),
                    keys.list("scene", read_scene)};
  keys.refuse_others();
  if (fs::path(file.text).filename() != file.text)
    file.fail("'file' must be a bare name, such as answer.toml");
  if (exercise.scenes.empty())
    fail_at(node, "an exercise needs an [[exercise.scene]] to grade it by");
  for (const char* stem : {"starter", "solution"}) {
    const std::string name = stem + fs::path(file.text).extension().native();
    if (!fs::exists(folder / name))
      file.fail(fmt::format("the lab's folder has no {}", quote(name)));
  }
  return exercise;
}

std::int64_t number_of(const fs::path& folder) {
  const std::string name = folder.filename();
  std::int64_t number = 0;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return number;
}

std::map<std::int64_t, fs::path> lab_folders(const fs::path& labs) {
  if (!fs::is_directory(labs))
    throw BadInput(fmt::format("there is no folder of labs at {}", quote(labs.native())));
  std::map<std::int64_t, fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(labs)) {
    const fs::path& folder = entry.path();
    if (number_of(folder) <= 0 || !fs::is_directory(folder)) continue;
    const auto [other, is_new] = folders.emplace(number_of(folder), folder);
    if (!is_new)
      throw BadInput(fmt::format("{} and {} have the same number", quote(folder.native()),
                                 quote(other->second.native())));
  }
  return folders;
}

}  // namespace

Lab read_lab(const fs::path& folder) {
  const fs::path file = folder / "lab.toml";
  const toml::table document = parse_toml(read_file(file), file);
  Keys keys(document);
  if (const Source format = keys.get("format", Form::plain)) {
    if (parse_integer(format.text, {1, INT32_MAX}, format.place) > lab_format_version)
      format.fail("this lab needs a newer poollab");
  }
  Lab lab{number_of(folder), folder, keys.require("title", Form::plain).text,
          keys.get("intro", Form::text), keys.sources("needs", Form::plain)};
  if (const toml::node* parameters = keys.find("params"))
    lab.parameters = read_parameters(*parameters);
  lab.scenes = keys.list("scene", read_scene);
  if (const toml::node* exercise = keys.find("exercise"))
    lab.exercise = read_exercise(*exercise, folder);
  keys.refuse_others();
  if (lab.scenes.empty()) fail_at(document, "a lab needs a [[scene]]");
  return lab;
}

Lab find_lab(const fs::path& labs, std::string_view number) {
  const auto folders = lab_folders(labs);
  const auto found = folders.find(parse_integer(number, {0, INT32_MAX}, "the lab's number"));
  if (found == folders.end())
    throw BadInput(fmt::format("there is no lab {}; 'poollab labs' lists them", number));
  return read_lab(found->second);
}

std::vector<Lab> read_labs(const fs::path& labs) {
  std::vector<Lab> all;
  for (const auto& [number, folder] : lab_folders(labs)) all.push_back(read_lab(folder));
  return all;
}

std::vector<std::pair<std::string, Value>> read_answers(std::string_view toml,
                                                        const fs::path& file) {
  std::vector<std::pair<std::string, Value>> answers;
  const toml::table table = parse_toml(toml, file);
  for (const auto& [name, node] : table) {
    const std::string text = source_of(node, name.str(), Form::plain).text;
    answers.emplace_back(
        name.str(), node.is_number() ? Value(node.value_or(0.0)) : Value(std::string(trim(text))));
  }
  return answers;
}

}  // namespace poollab
