#include "daemon/server/daemon_main.hpp"

int main(int argc, char** argv) {
  return poollab::daemon_main({argv, argv + argc});
}
