#include "client/lab/workshop.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <poll.h>

#include <cstdlib>

#include "client/view/terminal.hpp"
#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

constexpr Duration answer_limit = 10s;
constexpr std::string_view daemon_log = ".daemon.log";

Fd create_log(const fs::path& path) {
  return Fd(checked(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600),
                    "cannot make a log"));
}

std::string head_of(const fs::path& log) {
  std::string text(16384, '\0');
  const Fd file(::open(log.c_str(), O_RDONLY | O_CLOEXEC));
  text.resize(
      static_cast<std::size_t>(std::max<ssize_t>(::read(file.get(), text.data(), text.size()), 0)));
  return text;
}

}  // namespace

std::vector<std::string> clean_environment(const Places& places) {
  std::vector<std::string> changes{"UV_THREADPOOL_SIZE"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (variable.starts_with("POOLLAB_"))
      changes.emplace_back(variable.substr(0, variable.find('=')));
  }
  changes.insert(changes.end(), {"POOLLAB_LISTEN=127.0.0.1:0", "POOLLAB_GRACE_MS=0",
                                 fmt::format("PATH={}:{}", places.bin.native(),
                                             environment("PATH").value_or(""))});
  return changes;
}

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "poollab-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw_errno("cannot make a scratch folder");
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Workshop::Process::Process(Loop& loop, const Launch& launch) : child(launch) {
  watch.when_readable(loop, child.exit_fd(), [this] { ended = true; });
}

Workshop::Workshop(const Places& places) : places_(places) {}

// A moment to exit by themselves, so that they collect their own children. Then Child kills them.
Workshop::~Workshop() {
  for (Process& process : processes_) {
    process.child.send(SIGTERM);
    pollfd exit{process.child.exit_fd(), POLLIN, 0};
    ::poll(&exit, 1, 500);
  }
}

bool Workshop::wait_until(const std::function<bool()>& done, Duration limit) {
  bool late = false;
  Timer deadline(loop_.timers());
  deadline.after(limit, [&late] { late = true; });
  for (;; loop_.turn()) {
    if (interrupted_) throw Interrupted();
    if (daemon_ != nullptr && daemon_->ended) {
      throw Mishap(fmt::format("the daemon {}\n{}", daemon_->child.wait().text(),
                               head_of(folder() / daemon_log)));
    }
    if (done()) return true;
    if (late) return false;
  }
}

void Workshop::wait_for_enter(Duration limit) {
  const auto pressed = std::make_shared<bool>(false);
  watches_.emplace_back().when_readable(loop_, STDIN_FILENO, [pressed] { *pressed = true; });
  if (!wait_until([&] { return *pressed; }, limit)) return;
  std::array<char, 4096> line{};
  checked(::read(STDIN_FILENO, line.data(), line.size()), "cannot read the terminal");
}

Workshop::Process& Workshop::start(const Arguments& words, int output, int errors) {
  const Fd nothing(checked(::open("/dev/null", O_RDONLY | O_CLOEXEC), "/dev/null"));
  Launch launch{.variables = clean_environment(places_),
                .directory = folder(),
                .input = nothing.get(),
                .output = output,
                .errors = errors};
  if (client_) launch.variables.push_back("POOLLAB_URL=http://" + client_->authority());
  for (const std::string& word : words) {
    const bool is_variable = launch.command.empty() && word.find('=') != std::string::npos;
    (is_variable ? launch.variables : launch.command).push_back(word);
  }
  if (launch.command.empty()) throw BadInput("the command is empty");
  if (launch.command[0].starts_with("poollab")) launch.executable = places_.bin / launch.command[0];
  return processes_.emplace_back(loop_, launch);
}

Workshop::Finished Workshop::run(const Arguments& words, Duration limit) {
  const fs::path path = folder() / ".run.log";
  const Fd log = create_log(path);
  Process& process = start(words, log.get(), log.get());
  if (!wait_until([&] { return process.ended; }, limit)) {
    throw Mishap(
        fmt::format("{} hung, and was stopped", quote(fmt::to_string(fmt::join(words, " ")))));
  }
  return {process.child.wait(), head_of(path)};
}

void Workshop::start_daemon(const Arguments& words) {
  if (daemon_ != nullptr) throw BadInput("a scene has one daemon; begin another scene");
  const Fd log = create_log(folder() / daemon_log);
  daemon_ = &start(words, log.get(), log.get());

  constexpr std::string_view ready = "listening on ";
  for (const TimePoint give_up = Clock::now() + answer_limit; Clock::now() < give_up;) {
    pause(2ms);
    const std::string text = head_of(folder() / daemon_log);
    const std::size_t start = text.find(ready);
    const std::size_t end = text.find('\n', start);
    if (end == std::string::npos) continue;
    client_.emplace(loop_, text.substr(start + ready.size(), end - start - ready.size()));
    return;
  }
  throw Mishap("the daemon never began to listen");
}

HttpClient& Workshop::client() {
  if (!client_) throw BadInput("this needs a daemon, and the scene has started none");
  try {
    client_->open();
  } catch (const std::runtime_error&) {
    pause(1s);  // if the daemon has died, that is the thing to report
    throw;
  }
  return *client_;
}

std::string Workshop::fetch(std::string target) {
  const auto body = std::make_shared<std::string>();
  const auto answer = std::make_shared<std::optional<Answer>>();
  client().send(
      {"GET", std::move(target)}, [answer](Answer got) { *answer = std::move(got); },
      [body](std::string_view bytes) { *body += bytes; });
  // If the answer is bad the daemon is probably dying, and that is the better thing to report.
  if (!wait_until([&] { return *answer && (*answer)->ok(); }, answer_limit)) {
    throw Mishap(*answer ? (*answer)->problem()
                         : fmt::format("the daemon hung: its loop answered nothing for {}",
                                       time_text(answer_limit)));
  }
  return std::move(*body);
}

}  // namespace poollab
