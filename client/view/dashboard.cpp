#include "client/view/dashboard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "daemon/base/text.hpp"

namespace poollab {
namespace {

class Dashboard {
 public:
  Dashboard(const Facts& stats, const Facts& jobs, const Terminal& terminal)
      : stats_(stats), jobs_(jobs), terminal_(terminal) {
    for (const std::string& index : jobs.members(""))
      by_pool_[jobs.text(index + ".pool")].push_back(index);
  }

  std::vector<std::string> draw(std::string_view authority, Duration silence) && {
    add(Ink::bold, fmt::format("poollabd at {}, up {}, {}", authority, time_of(stats_, "uptime_ms"),
                               counted(count("connections"), "connection")));
    if (silence > 500ms) {
      add(Ink::red,
          fmt::format("loop    NO ANSWER for {}: the loop is blocked", time_text(silence)));
    } else {
      add(stats_.number("loop.lag_ms") > 50 ? Ink::red : Ink::plain,
          fmt::format("loop    lag {} lately, {} at worst", time_of(stats_, "loop.lag_ms"),
                      time_of(stats_, "loop.worst_lag_ms")));
    }
    const std::vector<std::string> pools = stats_.members("pools");
    const std::size_t lines_each =
        (std::max<std::size_t>(terminal_.lines, 3) - 3) / std::max<std::size_t>(pools.size(), 1);
    for (const std::string& pool : pools) add_pool(pool, std::max<std::size_t>(lines_each, 6) - 5);
    return std::move(lines_);
  }

 private:
  static std::string time_of(const Facts& facts, const std::string& name) {
    return time_text(from_ms(facts.number(name)));
  }
  std::size_t count(const std::string& name) const {
    return static_cast<std::size_t>(stats_.number(name));
  }

  void add(Ink ink, std::string_view text) {
    lines_.push_back(terminal_.paint(ink, clip(printable(text), terminal_.columns - 1)));
  }

  void add_pool(const std::string& pool, std::size_t most_jobs) {
    const std::string key = "pools." + pool + ".";
    const std::size_t busy = count(key + "busy");
    const std::size_t size =
        std::max({count(key + "size"), count(key + "workers"), busy, std::size_t{1}});
    const std::size_t cells = std::min<std::size_t>(size, 16);
    const std::size_t taken = (busy * cells + size - 1) / size;
    const bool starved = busy >= size && count(key + "queued") > 0;
    std::string line =
        fmt::format("{:<7} [{}{}] {}{} of {} busy", pool, repeat("█", taken),
                    repeat("·", cells - taken), starved ? "STARVED: " : "", busy, size);
    for (const char* state : {"stuck", "parked", "queued"}) {
      if (count(key + state) > 0) line += fmt::format(", {} {}", count(key + state), state);
    }
    if (count(key + "queued") > 0) line += ", oldest " + time_of(stats_, key + "oldest_wait_ms");
    add(Ink::plain, "");
    add(starved ? Ink::red : Ink::bold, line);

    std::string totals = "        so far:";
    for (const std::string& outcome : stats_.members(key + "totals")) {
      const std::size_t total = count(fmt::format("{}totals.{}", key, outcome));
      if (total > 0 || outcome == "done") totals += fmt::format(" {} {},", total, outcome);
    }
    totals.pop_back();
    add(Ink::faint, totals);
    add_jobs(by_pool_[pool], most_jobs);
  }

  // Those on workers first, then the oldest of the rest.
  void add_jobs(std::vector<std::string>& indexes, std::size_t most) {
    std::ranges::sort(indexes, {}, [this](const std::string& i) {
      const bool has_worker = jobs_.find(i + ".worker").has_value();
      return std::pair(!has_worker, has_worker ? jobs_.number(i + ".worker") : std::stod(i));
    });
    for (const std::string& i : std::span(indexes).first(std::min(indexes.size(), most))) {
      const std::string state = jobs_.text(i + ".state");
      const std::string worker = jobs_.text(i + ".worker");
      const Ink ink = state == "running"     ? Ink::blue
                      : state == "abandoned" ? Ink::purple
                                             : Ink::amber;
      add(ink,
          fmt::format("  {:<10}{:<10}{:>8}  {} {} {}", worker.empty() ? "" : "worker " + worker,
                      state, time_of(jobs_, i + ".state_ms"), jobs_.text(i + ".kind"),
                      jobs_.text(i + ".id"), jobs_.text(i + ".path")));
    }
    if (indexes.size() > most) add(Ink::faint, fmt::format("  and {} more", indexes.size() - most));
  }

  const Facts& stats_;
  const Facts& jobs_;
  const Terminal& terminal_;
  std::map<std::string, std::vector<std::string>> by_pool_;
  std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> draw_dashboard(std::string_view authority, const Facts& stats,
                                        const Facts& jobs, Duration silence,
                                        const Terminal& terminal) {
  return Dashboard(stats, jobs, terminal).draw(authority, silence);
}

}  // namespace poollab
