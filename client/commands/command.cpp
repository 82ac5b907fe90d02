#include "client/commands/command.hpp"

#include <fmt/format.h>

#include "client/view/terminal.hpp"
#include "daemon/base/errors.hpp"

namespace poollab {

void Invocation::offer_url() {
  options_.add_text("url", "URL", "the daemon (POOLLAB_URL, or http://127.0.0.1:8000)", url_);
}

void Invocation::offer_json() {
  options_.add_switch("json", "give the result as JSON", json_);
}

Arguments Invocation::read(Options::Operands rule) {
  bool wants_help = false;
  options_.add_switch("help,h", "show this help", wants_help);
  Arguments operands = options_.read_command_line(arguments_, rule);
  if (!wants_help) return operands;
  show(fmt::format(
      "Usage: poollab {} [OPTION]... {}\n\n{}\n{}\nExamples:\n{}", command_.name, command_.operands,
      wrap(fmt::format("{:c}{}.", std::toupper(command_.summary[0]), command_.summary.substr(1)),
           79),
      options_.help(), command_.examples));
  throw HelpShown();
}

Arguments Invocation::read(std::size_t least, std::size_t most) {
  Arguments operands = read();
  if (operands.size() < least || operands.size() > most) {
    throw BadInput(
        fmt::format("usage: poollab {} [OPTION]... {}", command_.name, command_.operands));
  }
  return operands;
}

}  // namespace poollab
