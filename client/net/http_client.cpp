#include "client/net/http_client.hpp"

#include <fmt/format.h>

#include <charconv>
#include <thread>

#include "client/net/facts.hpp"
#include "daemon/base/errors.hpp"
#include "daemon/base/text.hpp"
#include "daemon/http/parser.hpp"
#include "daemon/ring/stream.hpp"

namespace poollab {
namespace {

constexpr std::size_t kept_body_bytes = 4096;

std::optional<Duration> timing(std::string_view header, std::string_view name) {
  const std::size_t start = header.find(name);
  if (start == std::string_view::npos) return std::nullopt;
  double ms = 0;
  std::from_chars(header.data() + start + name.size(), header.data() + header.size(), ms);
  return from_ms(ms);
}

class AnswerParser final : public Parser<false> {
 public:
  explicit AnswerParser(BodySink sink) : sink_(std::move(sink)) { body_limit(UINT64_MAX); }
  Answer& answer() { return answer_; }

 private:
  void on_status(int status) override { answer_.status = status; }

  void on_field(Field /*field*/, Text name, std::string_view value) override {
    if (!boost::beast::iequals(name, "Server-Timing")) return;
    answer_.queued = timing(value, "queue;dur=");
    answer_.ran = timing(value, "run;dur=");
  }

  void on_body(std::string_view bytes) override {
    answer_.bytes += bytes.size();
    if (sink_ && answer_.status == 200) {
      sink_(bytes);
    } else {
      answer_.body += bytes.substr(0, kept_body_bytes - answer_.body.size());
    }
  }

  BodySink sink_;
  Answer answer_;
};

std::string authority_of(std::string_view url) {
  std::string_view rest = trim(url);
  if (rest.starts_with("http://")) rest.remove_prefix(7);
  if (rest.ends_with('/')) rest.remove_suffix(1);
  if (rest.find('/') != std::string_view::npos) {
    throw BadInput(fmt::format("--url: {} is not like http://127.0.0.1:8000", quote(url)));
  }
  return std::string(rest);
}

}  // namespace

std::string Answer::problem() const {
  if (status == 0) return "the connection closed with no HTTP answer";
  if (status == 200) return "the answer was cut short";
  const auto cause = body.starts_with('{') ? Facts::from_json(body).find("error") : std::nullopt;
  return fmt::format("{} {}", status, printable(cause ? to_text(*cause) : trim(body)));
}

// One connection, carrying one request at a time.
class HttpClient::Line final : public Stream {
 public:
  Line(HttpClient& client, Fd socket) : Stream(client.loop_, std::move(socket)), client_(client) {}

  void ask(const ApiRequest& request, std::function<void(Answer)> done, BodySink sink) {
    parser_.emplace(std::move(sink));
    done_ = std::move(done);
    output() += fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\n\r\n", request.method, request.target,
                            client_.authority_);
    flush();
  }

  void set_place(std::list<Line>::iterator place) { place_ = place; }

 private:
  void on_data(std::string_view bytes) override {
    if (!parser_) return;
    if (!unparsed_.empty()) bytes = unparsed_.append(bytes);
    const bool garbled = parser_->feed(bytes).failed();
    unparsed_ = std::string(bytes);
    const bool done = parser_->is_done();
    if (garbled || (done && !parser_->keep_alive())) close();
    if (done && !is_closing()) client_.idle_.push_back(this);
    if (done) finish();
  }

  void on_end_of_input() override {
    std::erase(client_.idle_, this);
    close();
  }

  void on_closed() override {
    std::erase(client_.idle_, this);
    if (parser_) finish();
    client_.lines_.erase(place_);
  }

  void finish() {
    Answer answer = std::move(parser_->answer());
    answer.whole = parser_->is_done();
    answer.ended = Clock::now();
    parser_.reset();
    std::exchange(done_, nullptr)(std::move(answer));
  }

  HttpClient& client_;
  std::list<Line>::iterator place_;
  std::optional<AnswerParser> parser_;
  std::string unparsed_;
  std::function<void(Answer)> done_;
};

HttpClient::HttpClient(Loop& loop, std::string_view url)
    : loop_(loop),
      authority_(authority_of(url)),
      addresses_(Address::resolve(authority_, "--url")) {}

HttpClient::~HttpClient() = default;

Fd HttpClient::connect() {
  // In a pasted script the daemon may have been started only a line earlier.
  const int tries = std::exchange(has_tried_, true) ? 1 : 25;
  int error = 0;
  for (int i = 0; i < tries; ++i) {
    if (i > 0) std::this_thread::sleep_for(20ms);
    for (const Address& address : addresses_) {
      Fd socket(checked(::socket(address.family(), SOCK_STREAM | SOCK_CLOEXEC, 0),
                        "cannot open another connection"));
      if (::connect(socket.get(), address.get(), address.size()) == 0) return socket;
      error = errno;
    }
  }
  throw std::runtime_error(fmt::format(
      "no daemon answers at http://{} ({}).\nStart one with 'make run' or 'poollabd', or say "
      "where it is with --url or POOLLAB_URL.",
      printable(authority_), errno_text(error)));
}

void HttpClient::send(const ApiRequest& request, std::function<void(Answer)> done, BodySink sink) {
  open();
  idle_.back()->ask(request, std::move(done), std::move(sink));
  idle_.pop_back();
}

void HttpClient::open() {
  if (!idle_.empty()) return;
  idle_.push_back(&lines_.emplace_front(*this, connect()));
  idle_.back()->set_place(lines_.begin());
}

std::string HttpClient::get(std::string target) {
  std::optional<Answer> answer;
  std::string body;
  send(
      {"GET", std::move(target)}, [&](Answer got) { answer = std::move(got); },
      [&](std::string_view bytes) { body += bytes; });
  while (!answer) loop_.turn();
  if (!answer->ok()) throw std::runtime_error(answer->problem());
  return body;
}

}  // namespace poollab
