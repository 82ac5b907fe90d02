#define CATCH_CONFIG_RUNNER
#include "daemon/base/program.hpp"
#include "tests/support/catch.hpp"

int main(int argc, char** argv) {
  poollab::raise_descriptor_limit();
  return Catch::Session().run(argc, argv);
}
