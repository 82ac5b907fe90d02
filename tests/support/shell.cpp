#include "tests/support/shell.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>

#include <fstream>
#include <sstream>
#include <thread>

namespace poollab {

const Places& built() {
  static const Places places = Places::find();
  return places;
}

fs::path checkout() {
  return fs::canonical(built().include / "daemon").parent_path();
}

std::vector<std::string> test_environment(const fs::path& home) {
  std::vector<std::string> variables = clean_environment(built());
  variables.insert(
      variables.end(),
      {"POOLLAB_GRACE_MS", "SEED", "MAKEFLAGS", "MAKELEVEL", "NO_COLOR", "LC_ALL=C.UTF-8",
       "POOLLAB_WORK=" + (home / "work").native(), "LIB=" + built().lib.native(),
       "PROGRAMS=" + (built().bin.parent_path() / "tests").native(),
       "CHECKOUT=" + checkout().native()});
  return variables;
}

Ran Shell::run(const std::string& script, Duration limit) const {
  const ScratchFolder streams;
  const auto create = [&](const char* name) {
    return Fd(::open((streams.path() / name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  };
  const Fd in = create("in");
  const Fd out = create("out");
  const Fd err = create("err");
  Child shell({.command = {"bash", "-c", script},
               .variables = variables_,
               .directory = folder(),
               .input = in.get(),
               .output = out.get(),
               .errors = err.get()});
  pollfd exit{shell.exit_fd(), POLLIN, 0};
  const bool ended = ::poll(&exit, 1, static_cast<int>(limit / 1ms)) == 1;
  ::kill(-shell.pid(), SIGKILL);
  Ran ran{shell.wait().code(), read_file(streams.path() / "out", SIZE_MAX),
          read_file(streams.path() / "err", SIZE_MAX)};
  if (!ended) throw std::runtime_error(fmt::format("{} hung\n{}{}", script, ran.out, ran.err));
  return ran;
}

std::string Shell::output(const std::string& script) const {
  const Ran ran = run("set -e -o pipefail\n" + script);
  if (ran.status != 0)
    throw std::runtime_error(
        fmt::format("{} gave status {}\n{}{}", script, ran.status, ran.out, ran.err));
  return ran.out;
}

bool eventually(const std::function<bool()>& condition) {
  for (const TimePoint give_up = Clock::now() + 30s; Clock::now() < give_up;
       std::this_thread::sleep_for(2ms)) {
    if (condition()) return true;
  }
  return false;
}

std::size_t count_of(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; at += part.size())
    ++count;
  return count;
}

std::string unwrapped(std::string_view text) {
  std::istringstream words{std::string(text)};
  std::string line;
  for (std::string word; words >> word;) line += word + " ";
  return line;
}

bool is_running(pid_t pid) {
  std::string stat;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid)), stat);
  return !stat.empty() && stat.find(") Z ") == std::string::npos;
}

}  // namespace poollab
