#include "daemon/ring/loop.hpp"
#include "daemon/ring/unavailable.hpp"
#include "tests/support/catch.hpp"

namespace poollab {
namespace {

TEST_CASE("timers fire in order, and an earlier one is not kept waiting by a later", "[ring]") {
  Loop loop;
  std::string order;
  Timer distant(loop.timers());
  Timer first(loop.timers());
  Timer second(loop.timers());
  Timer cancelled(loop.timers());
  distant.after(24h, [&] { order += 'd'; });
  loop.after_io([] {});
  loop.turn();
  const TimePoint now = Clock::now();
  second.at(now + 2ms, [&] { order += '2'; });
  first.at(now + 1ms, [&] { order += '1'; });
  cancelled.at(now, [&] { order += 'c'; });
  cancelled.cancel();
  loop.run_until([&] { return order.size() == 2; });
  CHECK(order == "12");
}

TEST_CASE("a timer that keeps setting itself in the past runs once a turn", "[ring]") {
  Loop loop;
  Timer timer(loop.timers());
  int runs = 0;
  Task again = [&] {
    if (++runs < 1000) timer.at(loop.now() - 1s, again);
  };
  timer.after(0s, again);
  loop.run_until([&] { return runs > 0; });
  CHECK(runs == 1);
}

TEST_CASE("more operations than the ring has entries all complete", "[ring]") {
  struct Counter final : Operation {
    void complete(const Completion& /*completion*/) override { ++count; }
    int count = 0;
  } counter;
  Loop loop;
  for (int i = 0; i < 20000; ++i) loop.ring().queue(&counter, io_uring_prep_nop);
  loop.run_until([&] { return counter.count == 20000; });
  CHECK_FALSE(loop.ring().has_news());
}

TEST_CASE("one errno has several remedies", "[ring]") {
  const auto explain = explain_unavailable_ring;
  CHECK_THAT(explain(EPERM, {"6.8.0", 2, true}), has("sysctl kernel.io_uring_disabled=0"));
  CHECK_THAT(explain(EPERM, {"6.8.0", 0, true}), has("--security-opt seccomp="));
  CHECK_THAT(explain(EPERM, {"6.8.0", 0, false}), has("SELinux"));
  CHECK_THAT(explain(ENOSYS, {"6.10.0", 0, true}), has("Podman"));
  CHECK_THAT(explain(ENOSYS, {"6.10.0", 0, false}), has("gVisor"));
  CHECK_THAT(explain(EINVAL, {"5.15.0-91", 0, true}), has("Linux 6.1 or later"));
  CHECK_THAT(explain(ENOMEM, {"6.1.0", 0, false, 65536}),
             has("limited to 64 KiB") && has("ulimit -l"));
}

}  // namespace
}  // namespace poollab
