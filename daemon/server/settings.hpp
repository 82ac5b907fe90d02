// The daemon's settings. The defaults are the fixed system; the labs switch the bugs on.
#pragma once

#include <optional>
#include <string>

#include "daemon/base/options.hpp"
#include "daemon/executors/pool.hpp"
#include "daemon/http/http_server.hpp"
#include "daemon/work/subset_sum.hpp"

namespace poollab {

inline constexpr Range pool_sizes{1, 1024};

enum class Pools : std::uint8_t { split, shared };
enum class CpuMode : std::uint8_t { in_line, interleave, microtask, threads, processes };
enum class CancelMode : std::uint8_t { direct, queued };

struct Settings {
  Address listen = Address::resolve("127.0.0.1:8000", "--listen").front();
  fs::path root = ".";
  PoolLimits pool;
  std::optional<std::size_t> cpu_pool_size;
  Pools pools = Pools::split;
  CpuMode cpu_mode = CpuMode::threads;
  std::size_t slice = default_slice;
  CancelMode cancel = CancelMode::direct;
  std::optional<std::size_t> per_path_limit;
  std::optional<Duration> timeout;
  Duration grace = 2s;
  ConnectionLimits connections;
  std::size_t solver_memory_bytes = std::size_t{1} << 30;
};

// Flags beat the environment, which beats the file. Throws BadInput, naming the setting.
// Returns nothing if it has answered --help or --version.
std::optional<Settings> read_settings(const Arguments& arguments);

}  // namespace poollab
