// What every command of the client has in common.
#pragma once

#include <functional>

#include "daemon/base/options.hpp"

namespace poollab {

class Invocation;

struct Command {
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  std::string_view examples;
  int (*run)(Invocation&);
};

// Thrown once --help has been answered.
struct HelpShown {};

class Invocation {
 public:
  Invocation(const Command& command, Arguments arguments)
      : command_(command), arguments_(std::move(arguments)) {}

  std::string_view name() const { return command_.name; }
  Options& options() { return options_; }

  // Add these before read().
  void offer_url();
  void offer_json();

  // Reads the options, and returns the operands.
  Arguments read(Options::Operands rule = Options::Operands::anywhere);
  // The same, and there must be from `least` to `most` of them.
  Arguments read(std::size_t least, std::size_t most);

  const std::string& url() const { return url_; }
  bool json() const { return json_; }

 private:
  const Command& command_;
  Arguments arguments_;
  Options options_;
  std::string url_ = environment("POOLLAB_URL").value_or("http://127.0.0.1:8000");
  bool json_ = false;
};

int request_command(Invocation& call);
int load_command(Invocation& call);
int top_command(Invocation& call);
int timeline_command(Invocation& call);
int run_command(Invocation& call);
int inject_command(Invocation& call);
int doctor_command(Invocation& call);
int lab_command(Invocation& call);
int labs_command(Invocation& call);
int check_command(Invocation& call);
int hint_command(Invocation& call);
int solution_command(Invocation& call);
int grade_command(Invocation& call);

}  // namespace poollab
