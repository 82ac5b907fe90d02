// Load and faults, on loopback, bounded in count: make soak. Afterwards the daemon must be as it
// began.
#include <fmt/format.h>
#include <sys/resource.h>

#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/daemon.hpp"
#include "tests/support/oracle.hpp"

namespace poollab {
namespace {

const bool is_short = environment("SOAK") == "short";

struct Footprint {
  explicit Footprint(const Daemon& daemon)
      : descriptors(
            std::distance(fs::directory_iterator(fmt::format("/proc/{}/fd", daemon.pid())), {})),
        threads(daemon.status_field("Threads:")),
        children(static_cast<long>(
            count_of(read_file(fmt::format("/proc/{0}/task/{0}/children", daemon.pid())), " "))),
        memory_kib(daemon.status_field("RssAnon:")) {}

  std::string text() const {
    return fmt::format("{} descriptors, {} threads, {} children, {:.1f} MiB", descriptors, threads,
                       children, static_cast<double>(memory_kib) / 1024);
  }

  long descriptors, threads, children, memory_kib;
};

struct Question {
  std::string request;
  int status;
  std::string body;
};

std::vector<Question> make_questions(const Daemon& daemon) {
  daemon.shell().output("for i in $(seq 9); do mkdir $i; touch $i/a$i $i/b; done");
  std::mt19937_64 random(8);
  std::vector<Question> questions;
  for (int i = 0; i < 200; ++i) {
    const Puzzle puzzle = Puzzle::random(random, 10);
    questions.push_back({Peer::request(puzzle.url()), 200, puzzle.answer()});
    questions.push_back({Peer::request(fmt::format("/readdir?path={}", 1 + (i % 9))), 200,
                         fmt::format("[\"a{}\",\"b\"]\n", 1 + (i % 9))});
    questions.push_back({Peer::request("/"), 200, "I'm alive!\n"});
    if (i % 4 == 0)
      questions.push_back({Peer::request("/readdir?path=.."), 403,
                           "{\"error\": \"'..': outside the root directory\"}\n"});
  }
  return questions;
}

// Every peer asks before any reads. Returns how many answers were faults that the soak had caused.
std::size_t ask_all(std::span<Peer> peers, const std::vector<Question>& questions,
                    std::mt19937_64& random) {
  std::vector<const Question*> asked;
  for (const Peer& peer : peers)
    peer.send(asked.emplace_back(&questions[random() % questions.size()])->request);
  std::size_t faults = 0;
  for (std::size_t i = 0; i < peers.size(); ++i) {
    const Response response = peers[i].read();
    if (response.whole && response.status == asked[i]->status && response.body == asked[i]->body)
      continue;
    const bool ours = response.body.find("Input/output error") != std::string::npos ||
                      response.body.find("SIGKILL") != std::string::npos;
    if (!response.whole || response.status != 500 || !ours)
      FAIL(asked[i]->request << "got " << response.status << " " << response.body);
    ++faults;
  }
  return faults;
}

void misbehave(const Daemon& daemon, std::vector<Peer>& never_reading, std::mt19937_64& random) {
  Peer peer = daemon.connect();
  switch (random() % 6) {
    case 0: peer.ask(endless).reset(); break;
    case 1: peer.ask(zeros(24)).wait_for_bytes(); break;
    case 2: peer.send("GET /readdir HTT"); break;
    case 3:
      ::shutdown(peer.ask(endless).fd(), SHUT_WR);
      REQUIRE(peer.read().status == 499);
      break;
    case 4:
      for (const char byte : Peer::request("/")) peer.send({&byte, 1});
      REQUIRE(peer.read().status == 200);
      break;
    default:
      if (never_reading.size() == 8) never_reading.erase(never_reading.begin());
      never_reading.push_back(std::move(peer.ask(zeros(24))));
  }
}

TEST_CASE("after load and faults, the daemon is as it began", "[.soak]") {
  const std::string mode = GENERATE("threads", "processes");
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  const std::size_t connections =
      std::min<std::size_t>(is_short ? 2000 : 10'000, files.rlim_cur - 200);
  const std::size_t requests = is_short ? 40'000 : 1'000'000;
  Daemon daemon(
      fmt::format("--cpu-mode {} --queue-limit 10000 --threadpool-max 16 --worker-idle-ms 200",
                  mode),
      "scandir:error=EIO:p=0.001;scandir:delay=3ms:p=0.001");
  const std::vector<Question> questions = make_questions(daemon);
  const Footprint before(daemon);
  const TimePoint start = Clock::now();

  std::mt19937_64 random(9);
  std::size_t faults = 0;
  std::size_t kills = 0;
  std::size_t rude = 0;
  {
    std::vector<Peer> peers = daemon.start_many(connections, "/");
    for (Peer& peer : peers) peer.read();
    std::vector<Peer> never_reading;
    for (std::size_t asked = 0; asked < requests; asked += connections) {
      for (int i = 0; i < 20; ++i, ++rude) misbehave(daemon, never_reading, random);
      if (const std::vector<pid_t> pids = daemon.worker_pids();
          mode == "processes" && pids.size() > 1) {
        kills += ::kill(pids.front(), SIGKILL) == 0 ? 1U : 0U;
      }
      faults += ask_all(peers, questions, random);
    }
  }
  const double seconds = to_seconds(Clock::now() - start);
  const long peak_kib = daemon.status_field("VmHWM:");
  eventually([&] {
    const Footprint now(daemon);
    return now.descriptors == before.descriptors && now.threads == before.threads &&
           now.children == 0 && (sanitized || now.memory_kib < before.memory_kib + 8192);
  });
  const Footprint after(daemon);
  fmt::print(
      "{}: {} requests on {} connections in {:.0f} s; {} rude clients, {} workers killed, {} "
      "injected faults\n"
      "  before: {}\n  after:  {} (peak {} MiB)\n",
      mode, requests, connections, seconds, rude, kills, faults, before.text(), after.text(),
      peak_kib / 1024);
  CHECK(faults > 0);
  CHECK(after.descriptors == before.descriptors);
  CHECK(after.threads == before.threads);
  CHECK(after.children == 0);
  // The ring's buffers and the trace's history have been touched by now.
  if (!sanitized) CHECK(after.memory_kib < before.memory_kib + 8192);
  CHECK(daemon.get("/jobs").body == "[]\n");

  const std::string listen = "--listen " + daemon.address().text();
  CHECK(daemon.stop(SIGTERM).code() == 0);
  CHECK(Daemon(listen).get("/").status == 200);
}

TEST_CASE("a thousand large sums at once do not exhaust memory", "[.soak]") {
  const std::string mode = GENERATE("threads", "interleave");
  const Daemon daemon("--cpu-mode " + mode, "", sanitized ? "" : "prlimit --as=1500000000");
  std::mt19937_64 random(10);
  Puzzle puzzle{std::vector<std::int64_t>(60), 1};
  for (std::int64_t& number : puzzle.numbers)
    number = (static_cast<std::int64_t>(random() >> 14) - (std::int64_t{1} << 49)) * 2;
  std::map<int, int> statuses;
  for (Peer& peer : daemon.start_many(1000, puzzle.url() + "&timeout_ms=3000")) {
    const Response response = peer.read();
    ++statuses[response.status];
    if (response.status != 504) REQUIRE_THAT(response.body, has("--solver-memory-mib"));
  }
  fmt::print(
      "{}: 1000 sums of 60 numbers; {} reached their deadline, {} were refused; peak {} MiB\n",
      mode, statuses[504], statuses[503], daemon.status_field("VmHWM:") / 1024);
  if (!sanitized) CHECK(daemon.status_field("VmHWM:") < 1100 * 1024);
}

}  // namespace
}  // namespace poollab
