// Everything at once, from a seed. Each job must end exactly once, and with its own answer.
#include <fmt/format.h>

#include <list>

#include "tests/support/catch.hpp"
#include "tests/support/daemon.hpp"
#include "tests/support/oracle.hpp"

namespace poollab {
namespace {

struct Order {
  Peer peer;
  std::string id;
  std::optional<std::string> expected;  // none if it never ends by itself
  bool may_be_stopped = false;
};

class Storm {
 public:
  Storm(const Daemon& daemon, std::uint64_t seed) : daemon_(daemon), random_(seed) {}

  void blow() {
    const auto choice = random_() % 20;
    if (open_.size() > 24 || (choice < 4 && !open_.empty())) {
      collect(any_order());
    } else if (choice < 7 && !open_.empty()) {
      cancel(*any_order());
    } else if (choice < 9 && !open_.empty()) {
      const auto order = any_order();
      choice == 7 ? order->peer.close() : order->peer.reset();
      open_.erase(order);
    } else if (choice == 9) {
      control_
          .ask(fmt::format("/pool?name={}&size={}", random_() % 2 == 0 ? "io" : "cpu",
                           1 + (random_() % 6)),
               "POST")
          .read();
    } else {
      submit();
    }
  }

  double calm_down() {
    while (!open_.empty()) collect(open_.begin());
    return submitted_;
  }

 private:
  std::list<Order>::iterator any_order() {
    return std::next(open_.begin(), static_cast<long>(random_() % open_.size()));
  }

  void submit() {
    Order order{daemon_.connect(), std::to_string(++submitted_)};
    std::string target = endless;
    const auto kind = random_() % 10;
    if (kind < 5) {
      const Puzzle puzzle = Puzzle::random(random_, 13);
      target = puzzle.url();
      order.expected = puzzle.answer();
    } else if (kind < 8) {
      const auto folder = random_() % 3;
      target = fmt::format("/readdir?path={}", folder);
      order.expected = fmt::format("[\"in-{}\"]\n", folder);
    } else if (kind == 8) {
      target = zeros(30);
    }
    order.may_be_stopped = random_() % 4 == 0;
    if (order.may_be_stopped) target += fmt::format("&timeout_ms={}", 1 + (random_() % 5));
    // The ping's answer proves that the daemon has read the job, which came in the same packet.
    order.peer.send(Peer::request("/") + Peer::request(target + "&id=" + order.id));
    order.peer.read();
    open_.push_back(std::move(order));
  }

  void cancel(Order& order) {
    const int status = control_.ask("/cancel?id=" + order.id, "POST").read().status;
    REQUIRE((status == 200 || status == 404));
    order.may_be_stopped |= status == 200;
  }

  void collect(std::list<Order>::iterator order) {
    for (Order& other : open_) {
      if (!other.expected) cancel(other);  // it may be in the way
    }
    const Response response = order->peer.read();
    CAPTURE(order->id, response.status, response.body.substr(0, 200));
    if (response.status == 200 && response.whole) {
      REQUIRE((response.body == order->expected));
    } else {
      REQUIRE(order->may_be_stopped);
      REQUIRE((response.status == 499 || response.status == 504 ||
               response.body.find("Error: ") != std::string::npos));
    }
    // A second answer would be read here in the place of the ping's.
    if (response.whole) REQUIRE(order->peer.ask("/").read().body == "I'm alive!\n");
    open_.erase(order);
  }

  const Daemon& daemon_;
  std::mt19937_64 random_;
  Peer control_ = daemon_.connect();
  std::list<Order> open_;
  int submitted_ = 0;
};

TEST_CASE("under submit, cancel, deadline, resize and disconnect, every job ends once",
          "[stress]") {
  const std::string flags = GENERATE(
      "--cpu-mode threads", "--cpu-mode processes --worker-idle-ms 5", "--cpu-mode interleave",
      "--per-path-limit 1 --threadpool-size 1 --threadpool-max 8 --worker-idle-ms 2");
  CAPTURE(flags);
  const Daemon daemon("--slice 2000 " + flags,
                      "scandir:delay=1ms:jitter=1ms;scandir:delay=150ms:p=0.01");
  daemon.shell().output("for i in 0 1 2; do mkdir $i; touch $i/in-$i; done");
  Storm storm(daemon, flags.size());
  for (int i = 0; i < 1500; ++i) storm.blow();
  const double submitted = storm.calm_down();

  REQUIRE(eventually([&] { return daemon.get("/jobs").body == "[]\n"; }));
  const Facts stats = Facts::from_json(daemon.get("/stats").body);
  std::map<std::string, double> ended;
  for (const std::string& pool : stats.members("pools")) {
    for (const std::string& outcome : stats.members("pools." + pool + ".totals")) {
      ended[outcome] += stats.number(fmt::format("pools.{}.totals.{}", pool, outcome));
    }
  }
  CHECK(ended["done"] + ended["cancelled"] + ended["timed_out"] + ended["disconnected"] ==
        submitted);
  CHECK(std::min({ended["done"], ended["cancelled"], ended["timed_out"], ended["disconnected"]}) >
        0);
}

}  // namespace
}  // namespace poollab
