#include "shim/rules/attempt.hpp"

#include <arpa/inet.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstddef>

#include "shim/rules/rule.hpp"

namespace poollab::shim {
namespace {

void read_descriptor(const Attempt& attempt, int fd, PathText& path) {
  ShortText<45> link;
  link.append("/proc/");
  if (attempt.thread != nullptr) {
    link.append_number(static_cast<unsigned>(attempt.thread->tid));
  } else {
    link.append("thread-self");
  }
  link.append(fd == AT_FDCWD ? "/cwd" : "/fd/");
  if (fd != AT_FDCWD) link.append_number(static_cast<unsigned>(fd));
  path.fill([&](char* buffer, std::size_t room) { return ::readlink(link.c_str(), buffer, room); });
}

// By the letter: following symlinks would touch the very disk that may be hanging.
void walk(PathText& path, std::string_view steps) {
  if (path.view() == "/") path.resize(0);
  while (!steps.empty()) {
    const std::string_view step = first(steps, steps.find('/'));
    steps = after(steps, step.size() + 1);
    if (step == "..") {
      const std::size_t slash = path.view().rfind('/');
      path.resize(slash == std::string_view::npos ? 0 : slash);
    } else if (!step.empty() && step != ".") {
      path.append("/");
      path.append(step);
    }
  }
  if (path.view().empty()) path.append("/");
}

}  // namespace

void resolve(const Attempt& attempt, PathText& path) {
  path.resize(0);
  int fd = attempt.target.fd;
  std::string_view given = attempt.target.is_descriptor() ? "" : attempt.target.path;
  if (fd == Target::no_file) {
    path.append(given);
    return;
  }
  // This is how a program hands a descriptor to a call that wants a path, as the daemon does.
  if (constexpr std::string_view own = "/proc/self/fd/"; given.starts_with(own)) {
    const std::string_view number =
        first(after(given, own.size()), after(given, own.size()).find('/'));
    if (const auto parsed = parse_count(number)) {
      fd = static_cast<int>(*parsed);
      given = after(given, own.size() + number.size() + 1);
    }
  }
  if (!given.starts_with('/')) read_descriptor(attempt, fd, path);
  if (!given.empty()) walk(path, given);
}

AddressText describe_address(const sockaddr* address, socklen_t size) {
  AddressText text;
  sockaddr_storage copy{};
  if (address != nullptr) std::memcpy(&copy, address, std::min<std::size_t>(size, sizeof copy - 1));
  std::array<char, INET6_ADDRSTRLEN> host{};
  const auto write = [&](std::string_view open, std::string_view close, in_port_t port) {
    text.append(open);
    text.append(host.data());
    text.append(close);
    text.append_number(ntohs(port));
  };
  if (copy.ss_family == AF_INET) {
    sockaddr_in v4{};
    std::memcpy(&v4, &copy, sizeof v4);
    ::inet_ntop(AF_INET, &v4.sin_addr, host.data(), host.size());
    write("", ":", v4.sin_port);
  } else if (copy.ss_family == AF_INET6) {
    sockaddr_in6 v6{};
    std::memcpy(&v6, &copy, sizeof v6);
    ::inet_ntop(AF_INET6, &v6.sin6_addr, host.data(), host.size());
    write("[", "]:", v6.sin6_port);
  } else if (copy.ss_family == AF_UNIX) {
    text.append(reinterpret_cast<const char*>(&copy) + offsetof(sockaddr_un, sun_path));
  }
  return text;
}

}  // namespace poollab::shim
