#include "daemon/server/settings.hpp"

#include <fmt/format.h>

#include "daemon/base/program.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

constexpr std::string_view usage = R"(Usage: poollabd [OPTION]...

Serves subset-sum and readdir requests over HTTP, from one io_uring loop and its
worker pools. A flag beats POOLLAB_<FLAG_NAME> in the environment, which beats
--config.

{}
Examples:
  poollabd --root /usr/share
  POOLLAB_THREADPOOL_SIZE=8 poollabd
  poollabd --cancel queued --pools shared
)";

using Value = const OptionValue&;

template <class Enum>
auto choice(Enum& target, const std::vector<std::string_view>& names) {
  return [&target, names](Value value) { target = static_cast<Enum>(value.index_in(names)); };
}

template <class Target>
auto count(Target& target, Range range) {
  return [&target, range](Value value) { target = value.count(range); };
}

template <class Target>
auto milliseconds(Target& target, std::int64_t least) {
  return [&target, least](Value value) { target = value.milliseconds(least); };
}

std::vector<Option> option_table(Settings& s) {
  return {
      {"listen", "HOST:PORT", "where to listen; port 0 picks a free one (127.0.0.1:8000)",
       [&s](Value value) { s.listen = Address::resolve(value.text, value.origin).front(); }},
      {"root", "DIR", "the directory that /readdir cannot leave (.)",
       [&s](Value value) { s.root = value.text; }},
      {"threadpool-size", "N", "workers in each pool; also read from UV_THREADPOOL_SIZE (4)",
       count(s.pool.size, pool_sizes)},
      {"cpu-pool-size", "N", "a fixed size for the subset-sum pool alone",
       count(s.cpu_pool_size, pool_sizes)},
      {"threadpool-max", "N", "grow to N while jobs wait, and shrink when idle (no growth)",
       count(s.pool.grow_to, pool_sizes)},
      {"pools", "LAYOUT", "split: pools io and cpu; shared: one for all, as in libuv (split)",
       choice(s.pools, {"split", "shared"})},
      {"cpu-mode", "MODE",
       "where subset-sum runs: inline, interleave, microtask, threads or processes (threads)",
       choice(s.cpu_mode, {"inline", "interleave", "microtask", "threads", "processes"})},
      {"slice", "N", "subsets a step (65536, about 0.1 ms)", count(s.slice, {1, 1LL << 40})},
      {"cancel", "HOW",
       "direct: on the loop; queued: as a job in its target's pool, the bug (direct)",
       choice(s.cancel, {"direct", "queued"})},
      {"queue-limit", "N", "waiting jobs per pool; then 503 (4096)",
       count(s.pool.queue, {0, 1'000'000})},
      {"per-path-limit", "N", "workers that one directory may hold (no limit)",
       count(s.per_path_limit, pool_sizes)},
      {"timeout-ms", "N", "a deadline for each job, from its arrival (none)",
       milliseconds(s.timeout, 1)},
      {"stuck-limit", "N", "blocked threads per pool that may be written off and replaced (64)",
       count(s.pool.stuck, {0, pool_sizes.most})},
      {"grace-ms", "N", "time for jobs to finish after SIGTERM or SIGINT (2000)",
       milliseconds(s.grace, 0)},
      {"worker-idle-ms", "N", "how long a spare thread or a process may idle (10000)",
       milliseconds(s.pool.idle, 1)},
      {"client-idle-ms", "N", "how long a client may stay silent or not read (300000)",
       milliseconds(s.connections.idle, 1)},
      {"connection-limit", "N", "open connections; then 503 (16384)",
       count(s.connections.count, {1, 1'000'000})},
      {"solver-memory-mib", "N", "memory for all subset-sum tables together; then 503 (1024)",
       [&s](Value value) { s.solver_memory_bytes = value.count({1, 1 << 20}) << 20; }},
  };
}

void check_together(const Settings& settings) {
  if (settings.pool.grow_to != 0 && settings.pool.grow_to < settings.pool.size) {
    throw BadInput(fmt::format("--threadpool-max: {} is below the pool size of {}",
                               settings.pool.grow_to, settings.pool.size));
  }
  if (settings.pools == Pools::shared && settings.cpu_mode != CpuMode::threads) {
    throw BadInput("--pools shared: sums can share the pool only with --cpu-mode threads");
  }
  if (settings.pools == Pools::shared && settings.cpu_pool_size) {
    throw BadInput("--cpu-pool-size: there is no cpu pool with --pools shared");
  }
}

}  // namespace

std::optional<Settings> read_settings(const Arguments& arguments) {
  Settings settings;
  std::string config;
  bool wants_help = false;
  bool wants_version = false;
  Options options(option_table(settings));
  options.add_text("config", "FILE", "read settings from lines of 'name = value'", config);
  options.add_switch("help,h", "show this help", wants_help);
  options.add_switch("version", "show the version", wants_version);

  const Arguments operands = options.read_command_line(arguments);
  if (wants_help) fmt::print(usage, options.help());
  if (wants_version) fmt::print("poollabd {}\n", version);
  if (wants_help || wants_version) return std::nullopt;
  if (!operands.empty()) {
    throw BadInput(
        fmt::format("unexpected argument {}; --help lists the options", quote(operands[0])));
  }
  options.read_environment("POOLLAB_");
  options.read_variable("UV_THREADPOOL_SIZE", "threadpool-size");
  if (!config.empty()) options.read_config(fs::path(config));
  check_together(settings);
  return settings;
}

}  // namespace poollab
