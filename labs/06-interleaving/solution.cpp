// GET /collatz?n=N adds up how many moves each of 1 to N needs to reach 1.
#include "daemon/exercise.hpp"

using namespace poollab;

static std::uint64_t moves(std::uint64_t x) {
  std::uint64_t count = 0;
  for (; x != 1; ++count) x = x % 2 == 0 ? x / 2 : (3 * x) + 1;
  return count;
}

class Collatz final : public Work {
 public:
  explicit Collatz(std::uint64_t n) : n_(n) {}

  // Called on the loop, again and again for as long as it returns Step::more.
  // YOUR TURN: change the lines from here...
  Step step(std::string& out) override {
    const std::uint64_t last = std::min(n_, next_ + 1000);
    for (; next_ <= last; ++next_) total_ += moves(next_);
    if (next_ <= n_) return Step::more;
    out += std::to_string(total_) + "\n";
    return Step::done;
  }

 private:
  // The loop's variables, moved to where they outlive a step.
  std::uint64_t next_ = 1;
  std::uint64_t total_ = 0;
  // ...to here.
  std::uint64_t n_;
};

int main(int argc, char** argv) {
  return daemon_main({argv, argv + argc}, [](Server& server) {
    server.route(
        Method::get, "/collatz", [&server](const Request& request, Connection& connection) {
          const Parameters given(request, {"n"});
          auto work = std::make_unique<Collatz>(given.require("n").count({1, 1'000'000'000}));
          start_job(server, server.cpu(), {"collatz", std::move(work)}, given, connection);
        });
  });
}
