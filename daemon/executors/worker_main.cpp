#include "daemon/executors/worker_main.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>

#include "daemon/base/files.hpp"
#include "daemon/executors/frames.hpp"
#include "daemon/executors/priority.hpp"
#include "daemon/executors/run_steps.hpp"
#include "daemon/work/subset_sum.hpp"

namespace poollab {
namespace {

// A worker whose daemon has gone has nothing to save, and just exits.
class Channel {
 public:
  Channel() {
    const timeval second{1, 0};
    ::setsockopt(STDIN_FILENO, SOL_SOCKET, SO_RCVTIMEO, &second, sizeof second);
  }
  void send(const Frame& frame) {
    outgoing_.clear();
    append_frame(outgoing_, frame);
    if (!write_all(STDIN_FILENO, outgoing_)) ::_exit(0);
  }

  // Returns nothing after a second; with MSG_DONTWAIT, at once.
  std::optional<Frame> receive(int flags) {
    for (;;) {
      if (auto frame = reader_.next()) return frame;
      const ssize_t count = ::recv(STDIN_FILENO, incoming_.data(), incoming_.size(), flags);
      if (count < 0 && errno == EAGAIN) return std::nullopt;
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) ::_exit(0);
      reader_.add({incoming_.data(), static_cast<std::size_t>(count)});
    }
  }

 private:
  FrameReader reader_;
  std::array<char, 4096> incoming_{};
  std::string outgoing_;
};

// Returns whether the work is over.
bool run(Work& work, Channel& daemon) {
  const StintResult result = run_steps(
      work, [&](const std::string& output) { daemon.send({FrameType::output, output}); },
      [&] { return !daemon.receive(MSG_DONTWAIT); });  // only a pause can come now
  if (result.finished) {
    daemon.send({FrameType::finished, result.output});
    return true;
  }
  daemon.send({FrameType::output, result.output});
  if (result.failure) {
    daemon.send({FrameType::failed, result.failure->what(), result.failure->status()});
    return true;
  }
  daemon.send({FrameType::paused, work.save()});
  return false;
}

}  // namespace

int worker_main() {
  ::prctl(PR_SET_NAME, "poollabd-worker");
  give_way_to_the_loop();

  Channel daemon;
  MemoryBudget unlimited(SIZE_MAX);  // the daemon keeps the account
  std::unique_ptr<Work> work;
  daemon.send({FrameType::ready});
  for (;;) {
    const auto frame = daemon.receive(0);
    if (!frame) {
      work.reset();  // its job may have ended, and the daemon no longer count its memory
      continue;
    }
    if (frame->type == FrameType::failed) daemon.send(*frame);
    if (frame->type != FrameType::run) continue;
    // A job that paused here and comes back soon finds its table still built.
    if (!work || work->save() != frame->payload) work = restore_work(frame->payload, unlimited);
    if (run(*work, daemon)) work.reset();
  }
}

}  // namespace poollab
