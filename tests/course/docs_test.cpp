// Runs the commands in the manuals: every block marked `sh`. A block marked `console` is one that
// would install something, never end, or run these tests again.
#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/daemon.hpp"

namespace poollab {
namespace {

std::vector<fs::path> manuals() {
  std::vector<fs::path> files{checkout() / "README.md"};
  for (const fs::path& parent : {checkout(), checkout() / "labs"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
      if (fs::exists(entry.path() / "README.md")) files.push_back(entry.path() / "README.md");
    }
  }
  return files;
}

std::vector<std::string> between(const std::string& text, std::string_view open,
                                 std::string_view close) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; (at = text.find(open, at)) != std::string::npos;) {
    at += open.size();
    parts.push_back(text.substr(at, text.find(close, at) - at));
  }
  return parts;
}

TEST_CASE("the commands in the manuals work", "[.course][docs]") {
  const fs::path manual = GENERATE(from_range(manuals()));
  for (std::string block : between(read_file(manual), "```sh\n", "```")) {
    // In a scratch copy of the checkout's top level, on a port that is known to be free.
    const std::string address = Daemon().address().text();
    Shell shell;
    shell.set("POOLLAB_LISTEN", address);
    shell.set("POOLLAB_URL", address);
    shell.output(
        R"(for entry in Makefile .make build client daemon labs shim tests; do ln -s "$CHECKOUT/$entry" .; done)");
    for (std::size_t at = 0; (at = block.find("localhost:8000")) != std::string::npos;)
      block.replace(at, 14, address);
    const Ran ran = shell.run("set -e\n" + block, 5min);
    INFO(manual << "\n" << block << ran.out << ran.err);
    CHECK(ran.status == 0);
  }
}

TEST_CASE("what the manuals and labs point at exists", "[docs]") {
  for (const fs::path& manual : manuals()) {
    const std::string text = read_file(manual);
    CAPTURE(manual);
    for (const std::string& link : between(text, "](", ")")) {
      if (!link.starts_with("http") &&
          !fs::exists(manual.parent_path() / link.substr(0, link.find('#'))))
        FAIL_CHECK("no " << link);
    }
    // A quotation from the source begins with a comment that names its file.
    for (const std::string& quotation : between(text, "```cpp\n// ", "```")) {
      const std::size_t end = quotation.find('\n');
      if (unwrapped(read_file(checkout() / quotation.substr(0, end)))
              .find(unwrapped(quotation.substr(end))) != std::string::npos)
        continue;
      FAIL_CHECK("the source no longer says: " << quotation);
    }
    if (!fs::exists(manual.parent_path() / "lab.toml")) continue;
    for (const std::string& pointer :
         between(read_file(manual.parent_path() / "lab.toml"), "\nread = \"", "\"")) {
      const std::size_t in = pointer.find(" in ");
      const std::string name = pointer.substr(0, in);
      CAPTURE(pointer);
      CHECK(count_of(read_file(checkout() / pointer.substr(in + 4)),
                     name.substr(name.rfind(':') + 1)) > 0);
    }
  }
}

}  // namespace
}  // namespace poollab
