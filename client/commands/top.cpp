// A live view of the daemon's workers, queues and loop.
#include <fmt/ranges.h>
#include <termios.h>

#include "client/commands/command.hpp"
#include "client/net/http_client.hpp"
#include "client/view/dashboard.hpp"
#include "daemon/ring/stop_signals.hpp"

namespace poollab {
namespace {

// The terminal's other screen, with keys read as they are pressed.
class FullScreen : Pinned {
 public:
  FullScreen() : has_keys_(::tcgetattr(STDIN_FILENO, &before_) == 0) {
    termios raw = before_;
    raw.c_lflag &= ~tcflag_t{ICANON | ECHO};
    raw.c_cc[VSUSP] = _POSIX_VDISABLE;  // a suspended view would leave the shell on this screen
    raw.c_cc[VQUIT] = _POSIX_VDISABLE;
    if (has_keys_) ::tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    show("\033[?1049h\033[?25l");
  }
  ~FullScreen() {
    write_all(STDOUT_FILENO, "\033[?25h\033[?1049l");
    if (has_keys_) ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &before_);
  }
  bool has_keys() const { return has_keys_; }

 private:
  termios before_{};
  bool has_keys_;
};

class Top : Pinned {
 public:
  explicit Top(HttpClient& client) : client_(client) {}

  void run() {
    client_.open();
    const StopSignals signals(client_.loop(), [this] { quit_ = true; });
    const FullScreen screen;
    if (screen.has_keys()) read_keys();
    tick();
    client_.loop().run_until([this] { return quit_; });
  }

 private:
  void read_keys() {
    keys_.when_readable(client_.loop(), STDIN_FILENO, [this] {
      char key = 'q';
      quit_ = ::read(STDIN_FILENO, &key, 1) <= 0 || key == 'q';
      read_keys();
    });
  }

  void ask(std::string target, Facts& into) {
    const auto body = std::make_shared<std::string>();
    ++owed_;
    client_.send(
        {"GET", std::move(target)},
        [this, body, &into](const Answer& answer) {
          if (!answer.ok()) throw std::runtime_error("the daemon went away: " + answer.problem());
          into = Facts::from_json(*body);
          if (--owed_ == 0) draw();
        },
        [body](std::string_view bytes) { *body += bytes; });
  }

  // It draws even when no answer has come, since a blocked loop is the thing most worth showing.
  void tick() {
    if (owed_ == 0) {
      asked_at_ = Clock::now();
      ask("/stats", stats_);
      ask("/jobs", jobs_);
    } else {
      draw();
    }
    timer_.after(250ms, [this] { tick(); });
  }

  void draw() {
    const Terminal terminal = Terminal::at();
    auto lines =
        draw_dashboard(client_.authority(), stats_, jobs_, Clock::now() - asked_at_, terminal);
    lines.resize(std::max<std::size_t>(terminal.lines, 1) - 1);
    lines.push_back(terminal.paint(Ink::faint, clip("q quits", terminal.columns - 1)));
    show(fmt::format("\033[H{}\033[J", fmt::join(lines, "\033[K\n")));
  }

  HttpClient& client_;
  Timer timer_{client_.loop().timers()};
  Watch keys_;
  Facts stats_;
  Facts jobs_;
  TimePoint asked_at_;
  int owed_ = 0;
  bool quit_ = false;
};

}  // namespace

int top_command(Invocation& call) {
  bool once = false;
  call.options().add_switch("once", "print one frame, as it does when not on a terminal", once);
  call.offer_url();
  call.offer_json();
  call.read(0, 0);

  Loop loop;
  HttpClient client(loop, call.url());
  Terminal terminal = Terminal::at();
  if (terminal.is_terminal && !once && !call.json()) {
    Top(client).run();
    return 0;
  }
  const std::string stats = client.get("/stats");
  const std::string jobs = client.get("/jobs");
  terminal.lines = std::max<std::size_t>(terminal.lines, 30);
  const auto lines = draw_dashboard(client.authority(), Facts::from_json(stats),
                                    Facts::from_json(jobs), 0s, terminal);
  show(call.json() ? fmt::format("{{\"stats\": {}, \"jobs\": {}}}\n", stats, jobs)
                   : fmt::format("{}\n", fmt::join(lines, "\n")));
  return 0;
}

}  // namespace poollab
