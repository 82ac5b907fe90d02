// /metrics, in Prometheus's text format. No label holds anything that a client sent.
#include <fmt/format.h>

#include "daemon/observe/snapshot.hpp"

namespace poollab {
namespace {

class Exposition {
 public:
  explicit Exposition(const Snapshot& snapshot) : pools_(snapshot.pools) {}
  std::string text() && { return std::move(text_); }

  void gauge(std::string_view name, std::string_view help, double value) {
    family(name, "gauge", help);
    text_ += fmt::format("poollab_{} {}\n", name, value);
  }

  template <class Read>
  void pool_gauge(std::string_view name, std::string_view help, Read read) {
    family(name, "gauge", help);
    for (const PoolSnapshot& pool : pools_) sample(name, "", pool, "", std::invoke(read, pool));
  }

  void outcomes(std::string_view name, std::string_view help) {
    family(name, "counter", help);
    for (const PoolSnapshot& pool : pools_) {
      for (std::size_t i = 0; i < outcome_names.size(); ++i) {
        sample(name, "", pool, fmt::format(R"(,outcome="{}")", outcome_names.at(i)),
               pool.totals.by_outcome.at(i));
      }
    }
  }

  void histogram(std::string_view name, std::string_view help, Histogram Totals::* which) {
    family(name, "histogram", help);
    for (const PoolSnapshot& pool : pools_) {
      const Histogram& times = pool.totals.*which;
      std::uint64_t count = 0;
      for (std::size_t i = 0; i < times.counts.size(); ++i) {
        count += times.counts.at(i);
        const std::string bound = i < Histogram::bounds.size()
                                      ? fmt::to_string(to_seconds(Histogram::bounds.at(i)))
                                      : "+Inf";
        sample(name, "_bucket", pool, fmt::format(R"(,le="{}")", bound), count);
      }
      sample(name, "_sum", pool, "", to_seconds(times.sum));
      sample(name, "_count", pool, "", count);
    }
  }

 private:
  void family(std::string_view name, std::string_view type, std::string_view help) {
    text_ += fmt::format("# HELP poollab_{0} {1}\n# TYPE poollab_{0} {2}\n", name, help, type);
  }

  template <class Number>
  void sample(std::string_view name, std::string_view suffix, const PoolSnapshot& pool,
              std::string_view labels, Number value) {
    text_ +=
        fmt::format("poollab_{}{}{{pool=\"{}\"{}}} {}\n", name, suffix, pool.name, labels, value);
  }

  const std::vector<PoolSnapshot>& pools_;
  std::string text_;
};

}  // namespace

std::string prometheus_text(const Snapshot& snapshot) {
  using Pool = const PoolSnapshot&;
  Exposition out(snapshot);
  out.gauge("connections", "Open connections.", static_cast<double>(snapshot.connections));
  out.gauge("loop_lag_seconds", "The loop's longest recent turn.", to_seconds(snapshot.lag));
  out.pool_gauge("pool_size", "Workers asked for.", [](Pool p) { return p.info.size; });
  out.pool_gauge("pool_workers", "Workers alive.", [](Pool p) { return p.info.workers.size(); });
  out.pool_gauge("pool_busy", "Workers holding a job.", &PoolSnapshot::busy);
  out.pool_gauge("pool_stuck", "Workers that did not let go of a stopped job.",
                 [](Pool p) { return p.info.stuck; });
  out.pool_gauge("pool_queued", "Jobs waiting for a worker.", &PoolSnapshot::queued);
  out.pool_gauge("pool_parked", "Jobs waiting for their client to read.", &PoolSnapshot::parked);
  out.pool_gauge("pool_oldest_wait_seconds", "How long the oldest queued job has waited.",
                 [](Pool p) { return to_seconds(p.oldest_wait); });
  out.pool_gauge("pool_oldest_run_seconds", "How long the oldest running job has run.",
                 [](Pool p) { return to_seconds(p.oldest_run); });
  out.outcomes("jobs_total", "Jobs by how they ended.");
  out.histogram("job_wait_seconds", "Time in the queue; a parked job counts at each return.",
                &Totals::wait);
  out.histogram("job_run_seconds", "Time on a worker; a parked job counts at each return.",
                &Totals::run);
  return std::move(out).text();
}

}  // namespace poollab
