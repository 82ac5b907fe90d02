// The real poollabd on a free loopback port, with a scratch folder as its root. Its gate is a
// `hold` rule of the shim's: a listing stays inside scandir until the test opens it.
#pragma once

#include "client/launch/control_file.hpp"
#include "tests/support/peer.hpp"
#include "tests/support/shell.hpp"

namespace poollab {

// A sum that would take years.
inline const std::string endless = [] {
  std::string target = "/subsetSum?algo=brute&sum=0&data=1";
  for (int i = 1; i < 60; ++i) target += ",1";
  return target;
}();

// Every non-empty subset matches.
std::string zeros(int count);

class Daemon : Pinned {
 public:
  // `flags` may begin with NAME=VALUE words. `wrapper` is a command to run it with.
  explicit Daemon(const std::string& flags = "", const std::string& rules = "",
                  const std::string& wrapper = "");
  // Stops it, and checks that it exits with 0 and has written no error: sanitizers report that way.
  ~Daemon();

  pid_t pid() const { return child_->pid(); }
  const Address& address() const { return address_; }
  const fs::path& root() const { return shell_.folder(); }
  // In its root, with POOLLAB_URL set.
  const Shell& shell() const { return shell_; }

  Peer connect() const { return Peer(address_); }
  Peer start(std::string_view target, std::string_view method = "GET") const;
  std::vector<Peer> start_many(std::size_t count, const std::string& target,
                               const std::string& id_prefix = "") const;
  Response get(std::string_view target) const { return start(target).read(); }
  Response post(std::string_view target) const { return start(target, "POST").read(); }

  // From /stats, such as "pools.io.busy".
  double stat(std::string_view name) const;
  // Throws if it never gets there.
  void await(std::string_view name, double value) const;
  std::vector<pid_t> worker_pids() const;
  // From /proc/PID/status, such as "VmRSS:".
  long status_field(std::string_view key) const;

  void inject(const std::string& rules) { control_.replace_rules({rules}); }
  void open_gate() { inject(""); }
  // Until the shim has caught this many calls, so that a worker is truly inside one.
  void await_held(std::uint64_t count) const;

  ExitStatus stop(int signal);

 private:
  Shell shell_;
  ScratchFolder logs_;
  ControlFile control_{"", ControlFile::Role::owner};
  Fd shim_;
  std::optional<Child> child_;
  Address address_;
  bool stopped_ = false;
};

}  // namespace poollab
