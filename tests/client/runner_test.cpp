// The lab runner, on a thirteenth lab that is only files.
#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"

namespace poollab {
namespace {

const std::string lab_text = R"toml(title = "One too many"
[params]
workers = { value = 2, seeded = [3, 4, 5], env = ["POOLLAB_THREADPOOL_SIZE"] }

[[scene]]
title = "Held"
ask = "How many wait?"
answer = "stats.io.queued"
steps = [
  { daemon = "poollabd --threadpool-size {workers}", inject = "scandir:hold" },
  { send = "readdir -n {workers + 1}" },
  { until = "stats.io.busy == workers and stats.io.queued > 0" },
  { check = "stats.io.queued == 1", says = "One of {workers + 1} waits." },
]

[exercise]
file = "answer.toml"
task = "Find room for {workers + 1}."
hints = ["First hint.", "Second hint."]
[[exercise.scene]]
title = "Room"
steps = [{ check = "answer.size == workers + 1", says = "There is room.", why = "Count again." }]
)toml";

class Thirteenth : public Shell {
 public:
  explicit Thirteenth(const std::string& from = "", const std::string& to = "") {
    const fs::path lab = folder() / "my labs" / "13-one too many";
    fs::create_directories(lab);
    std::string text = lab_text;
    if (!from.empty()) text.replace(text.find(from), from.size(), to);
    write_file(lab / "lab.toml", text);
    write_file(lab / "starter.toml", "size = 1\n");
    write_file(lab / "solution.toml", "size = {workers + 1}\n");
    set("POOLLAB_LABS", lab.parent_path());
  }

  fs::path answer() const { return folder() / "work/13-one too many/answer.toml"; }
};

TEST_CASE("a lab added as files runs, hints and grades", "[runner]") {
  const Thirteenth course;
  course.output("sed -i 's/$/\\r/' 'my labs'/*/lab.toml");
  CHECK_THAT(course.output("poollab lab 13"), has("✓ One of 3 waits.") && has("Find room for 3."));
  CHECK(fs::exists(course.folder() / "work/runs/13-one too many/scene-1.svg"));
  CHECK_THAT(course.output("POOLLAB_THREADPOOL_SIZE=7 poollab lab 13"),
             has("One of 8 waits.") && has("Find room for 3."));

  const Ran wrong = course.run("poollab check 13");
  CHECK(wrong.status == 1);
  CHECK_THAT(wrong.out,
             has("Expected: There is room.") && has("answer.size = 1") && has("Why: Count again."));
  CHECK_THAT(course.output("poollab hint 13"), has("First hint.") && !has("Second hint."));
  CHECK_THAT(course.output("poollab hint 13"), has("Second hint."));
  CHECK(Facts::from_json(course.output("poollab grade --json")).text("labs.0.result") ==
        "not begun");
  write_file(course.answer(), "size = 2\n");
  CHECK(Facts::from_json(course.output("poollab grade --json")).text("labs.0.result") == "failed");

  write_file(course.answer(), course.output("poollab solution 13"));
  course.output("poollab check 13; poollab lab 13");
  CHECK(read_file(course.answer()) == "size = 3\n");
  CHECK_THAT(course.output("poollab labs"), has("passed") && has("finished the course"));
  const Facts grade = Facts::from_json(course.output("poollab grade --json"));
  CHECK(grade.number("score") == 1);
  CHECK(grade.number("labs.0.progress.hints") == 2);
  CHECK(grade.number("labs.0.progress.saw_solution") == 1);
}

TEST_CASE("an exercise keeps the seed of its lab", "[runner]") {
  const Thirteenth course;
  course.output("poollab lab 13 --seed 7");
  const std::string solution = course.output("poollab solution 13");
  CHECK(solution == course.output("poollab solution 13 --seed 7"));
  CHECK(solution != course.output("poollab solution 13 --seed 0"));
}

TEST_CASE("on a terminal it asks, and remembers the first prediction", "[runner]") {
  const Thirteenth course;
  CHECK_THAT(
      course.output(R"(printf 'lots\n2\n' | script -qec 'poollab lab 13' /dev/null)"),
      has("'lots' is not a whole number") && has("You predicted: 2") && has("Measured:      1"));
  course.output("echo 1 | script -qec 'poollab lab 13' /dev/null");
  CHECK_THAT(course.output("poollab labs"), has("0 of 1"));
}

TEST_CASE("a mistake in a lab file is reported with its file, line and cause", "[runner]") {
  for (const auto& [from, to, message] :
       std::vector<std::tuple<std::string, std::string, std::string>>{
           {"\"Held\"", "\"Held", "lab.toml:6: "},
           {"ask =", "question =", "lab.toml:7: unknown key 'question'"},
           {"{ send =", "{ sned =", "lab.toml:11: a step needs one of"},
           {"== 1\"", "== \"", "lab.toml:13: in 'stats.io.queued == ': it ends too soon"},
           {"{workers + 1}\" }", "{wokers}\" }", "lab.toml:11: in 'wokers': nothing is named"},
           {"readdir -n", "raeddir -n", "lab.toml:11: 'raeddir' is not a request"},
           {"hints = [\"First hint.\", \"Second hint.\"]", "hints = 3",
            "lab.toml:19: 'hints' must be an array"},
           {"answer.toml", "answer.cpp", "lab.toml:17: the lab's folder has no 'starter.cpp'"},
           {"title = \"One", "format = 2\ntitle = \"One",
            "lab.toml:1: this lab needs a newer poollab"}}) {
    const Ran ran = Thirteenth(from, to).run("poollab lab 13");
    CHECK(ran.status == 2);
    CHECK_THAT(ran.err, has("13-one too many/" + message));
  }
}

TEST_CASE("a mistake in an answer fails the check, and names it", "[runner]") {
  const Thirteenth course;
  course.run("poollab check 13");
  for (const auto& [answer, cause] :
       std::vector<std::pair<std::string, std::string>>{{"", "needs a line like: size = 1"},
                                                        {"size = \"3\"", "needs a line like"},
                                                        {"\nsize: 3", "answer.toml:2: "}}) {
    write_file(course.answer(), answer);
    const Ran ran = course.run("poollab check 13");
    CHECK(ran.status == 1);
    CHECK_THAT(unwrapped(ran.out), has(cause));
  }
}

TEST_CASE("progress of format 1 opens, and a damaged file is left alone", "[runner]") {
  const Thirteenth course;
  fs::create_directory(course.folder() / "work");
  const fs::path file = course.folder() / "work/progress.json";
  write_file(
      file,
      R"({"format": 1, "labs": {"13-one too many": {"seed":5,"ran":true,"passed":true,"saw_solution":false,"hints":1,)"
      R"("predictions":{"How many wait?":{"predicted":"1","measured":"1"}}}}})");
  CHECK_THAT(unwrapped(course.output("poollab labs")), has("yes 1 of 1 passed (seed 5)"));
  write_file(file, "{\"format\": 1, \"la");
  CHECK_THAT(course.run("poollab hint 13").err, has("is damaged"));
  CHECK(read_file(file) == "{\"format\": 1, \"la");
}

TEST_CASE("an interrupted or killed lab leaves no process behind", "[runner]") {
  const Thirteenth course("{ check =",
                          "{ run = \"sh -c 'poollab get /stats > $MARK.new; mv $MARK.new $MARK'\" "
                          "}, { sleep = 600000 }, { check =");
  const std::string signal = GENERATE("INT", "KILL");
  const Ran ran = course.run(fmt::format(
      "mkdir tmp; MARK=$PWD/stats TMPDIR=$PWD/tmp env --default-signal poollab lab 13 &\n"
      "until [ -e stats ]; do sleep 0.01; done; kill -{} $!; wait $!",
      signal));
  CHECK(ran.status == 128 + (signal == "INT" ? SIGINT : SIGKILL));
  const auto daemon =
      static_cast<pid_t>(Facts::from_json(read_file(course.folder() / "stats")).number("pid"));
  CHECK(eventually([daemon] { return !is_running(daemon); }));
  if (signal == "INT") CHECK(fs::is_empty(course.folder() / "tmp"));
}

}  // namespace
}  // namespace poollab
