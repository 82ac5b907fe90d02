// A call that a program is about to make, as the preloaded library or the seccomp supervisor sees
// it.
#pragma once

#include <fcntl.h>
#include <sys/socket.h>

#include <climits>

#include "shim/rules/calls.hpp"
#include "shim/rules/short_text.hpp"

namespace poollab::shim {

// What a call acts on: a path from a directory, a descriptor alone, or a name that is no file.
struct Target {
  static constexpr int no_file = INT_MIN;
  int fd = AT_FDCWD;
  const char* path = nullptr;

  bool is_descriptor() const { return path == nullptr || *path == '\0'; }
};

// A thread of another process.
struct Stranger {
  pid_t tid;
  bool is_main;
  std::string_view name;
};

struct Attempt {
  Call call;
  Target target;
  // A raw getdents64 at a directory's start is how the listing begins, so it answers to @dir too.
  bool begins_listing = false;
  const Stranger* thread = nullptr;  // or else the calling thread

  CallSet names() const { return set_of(call) | (begins_listing ? directory_calls : 0); }
};

using PathText = ShortText<PATH_MAX>;
using AddressText = ShortText<125>;

// The target as a tidy absolute path; for a pipe or socket, what /proc calls it. Changes errno.
void resolve(const Attempt& attempt, PathText& path);

// Of a resolved path: whether it is a file, and not a pipe, socket or device.
constexpr bool is_file(std::string_view path) {
  return path.starts_with('/') && (!path.starts_with("/dev/") || path.starts_with("/dev/shm/"));
}

// "127.0.0.1:80", "[::1]:80", or a Unix socket's path.
AddressText describe_address(const sockaddr* address, socklen_t size);

}  // namespace poollab::shim
