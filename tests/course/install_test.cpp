#include "tests/support/catch.hpp"
#include "tests/support/shell.hpp"

namespace poollab {
namespace {

TEST_CASE("an installed copy runs a lab and an exercise, under any name", "[.course][install]") {
  const Shell shell;
  const std::string prefix = R"(prefix="$PWD/it's 中 文"; )";
  shell.output(prefix +
               R"(make -C "$CHECKOUT" -o all install DESTDIR="$PWD" PREFIX="/it's 中 文")");
  const std::string as_user =
      prefix + R"(unset POOLLAB_WORK; export HOME=$PWD; PATH="$prefix/bin:$PATH"; )";
  CHECK_THAT(shell.output(as_user + "poollab lab 1"),
             has("4 started at once") && has("poollab check 1") && has("poollab-work/01-"));
  CHECK_THAT(
      shell.output(as_user + "poollab solution 3 > mine.cpp; poollab check 3 --file mine.cpp"),
      has("Passed."));
  CHECK_THAT(shell.output(prefix + R"(cat "$prefix"/share/man/man1/poollab-run.1)"),
             has("seccomp"));

  const auto completions = [&](const std::string& words) {
    return unwrapped(shell.output(
        as_user + R"(. "$prefix/share/bash-completion/completions/poollab"; COMP_WORDS=()" + words +
        R"()
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _poollab "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}")"));
  };
  CHECK(completions("poollab re") == "readdir resize ");
  CHECK(completions("poollab run --se") == "--seccomp ");
  CHECK(completions("poollab check 1") == "1 10 11 12 ");
  CHECK(completions("poollabd --cpu-mode in") == "inline interleave ");

  CHECK(
      shell
          .output(prefix +
                  R"(make -s -C "$CHECKOUT" uninstall PREFIX="$prefix"; find "$prefix" ! -type d)")
          .empty());
  CHECK(fs::exists(shell.folder() / "poollab-work/01-starvation/answer.toml"));
}

}  // namespace
}  // namespace poollab
