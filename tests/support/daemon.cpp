#include "tests/support/daemon.hpp"

#include <fmt/format.h>

#include <fstream>

#include "client/lab/words.hpp"
#include "client/view/terminal.hpp"
#include "daemon/base/text.hpp"
#include "tests/support/catch.hpp"

namespace poollab {

std::string zeros(int count) {
  return "/subsetSum?sum=0&data=0" + repeat(",0", static_cast<std::size_t>(count - 1));
}

Daemon::Daemon(const std::string& flags, const std::string& rules, const std::string& wrapper)
    : shim_(::open((built().lib / "libpoollab-shim.so").c_str(), O_RDONLY | O_CLOEXEC)) {
  const fs::path log_path = logs_.path() / "log";
  const Fd log(::open(log_path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  Launch launch{.command = split_words(wrapper),
                .variables = test_environment(root()),
                .directory = root(),
                .output = log.get(),
                .errors = log.get()};
  launch.command.push_back(built().bin / "poollabd");
  for (const std::string& word : split_words(flags)) {
    (std::isupper(word[0]) != 0 && word.find('=') != std::string::npos ? launch.variables
                                                                       : launch.command)
        .push_back(word);
  }
  if (!rules.empty()) {
    inject(rules);
    launch.variables.insert(
        launch.variables.end(),
        {"LD_PRELOAD=" + path_of_descriptor(shim_.get()).native(),
         "POOLLAB_CONTROL=" + control_.path().native(), "ASAN_OPTIONS=verify_asan_link_order=0"});
  }
  child_.emplace(launch);

  std::string line;
  eventually([&] { return (line = read_file(log_path)).ends_with('\n'); });
  constexpr std::string_view ready = "listening on http://";
  if (!line.starts_with(ready)) throw std::runtime_error("the daemon said: " + line);
  address_ = Address::resolve(line.substr(ready.size()), "its address").front();
  shell_.set("POOLLAB_URL", "http://" + address_.text());
}

Daemon::~Daemon() {
  if (stopped_) return;
  open_gate();
  child_->send(SIGINT);  // with the SIGTERM, this cuts the grace short
  const int status = stop(SIGTERM).code();
  CHECK(status == 0);
}

ExitStatus Daemon::stop(int signal) {
  stopped_ = true;
  child_->send(signal);
  const bool exited = eventually([this] { return !is_running(pid()); });
  CHECK(exited);
  if (!exited) child_->send(SIGKILL);
  const std::string log = read_file(logs_.path() / "log");
  CHECK(log.substr(log.find('\n') + 1).empty());
  if (count_of(log, "\n") > 1) WARN(log);
  return child_->wait();
}

Peer Daemon::start(std::string_view target, std::string_view method) const {
  Peer peer = connect();
  peer.ask(target, method);
  return peer;
}

std::vector<Peer> Daemon::start_many(std::size_t count, const std::string& target,
                                     const std::string& id_prefix) const {
  std::vector<Peer> peers;
  peers.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    peers.push_back(
        start(id_prefix.empty() ? target : fmt::format("{}&id={}{}", target, id_prefix, i)));
  return peers;
}

double Daemon::stat(std::string_view name) const {
  const auto value = Facts::from_json(get("/stats").body).find(name);
  if (!value) throw std::runtime_error(fmt::format("/stats has no {}", name));
  return std::get<double>(*value);
}

void Daemon::await(std::string_view name, double value) const {
  if (eventually([&] { return stat(name) == value; })) return;
  throw std::runtime_error(fmt::format("{} never became {}\n{}", name, value, get("/stats").body));
}

void Daemon::await_held(std::uint64_t count) const {
  const bool held = eventually([&] {
    std::uint64_t fired = 0;
    for (const shim::RuleEntry& entry : control_.shared().book.entries()) fired += entry.fired;
    return fired == count;
  });
  if (!held) throw std::runtime_error(fmt::format("the shim never caught {} calls", count));
}

std::vector<pid_t> Daemon::worker_pids() const {
  const Facts stats = Facts::from_json(get("/stats").body);
  std::vector<pid_t> pids;
  for (const std::string& index : stats.members("pools.cpu.members")) {
    pids.push_back(static_cast<pid_t>(stats.number("pools.cpu.members." + index + ".pid")));
  }
  return pids;
}

long Daemon::status_field(std::string_view key) const {
  return proc_field(fmt::format("/proc/{}/status", pid()), key);
}

}  // namespace poollab
