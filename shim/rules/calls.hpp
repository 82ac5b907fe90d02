// The operations that a rule can name. Each stands for all of its spellings in libc.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace poollab::shim {

enum class Call : std::uint8_t {
  scandir,
  opendir,
  readdir,
  open,
  close,
  stat,
  read,
  write,
  fsync,
  rename,
  unlink,
  mkdir,
  connect,
  getaddrinfo,
};

inline constexpr std::array<std::string_view, 14> call_names{
    "scandir", "opendir", "readdir", "open",   "close", "stat",    "read",
    "write",   "fsync",   "rename",  "unlink", "mkdir", "connect", "getaddrinfo"};

constexpr std::string_view name_of(Call call) {
  return call_names[static_cast<std::size_t>(call)];
}

using CallSet = std::uint32_t;

template <class... Calls>
constexpr CallSet set_of(Calls... calls) {
  return ((CallSet{1} << static_cast<unsigned>(calls)) | ...);
}

inline constexpr CallSet every_call = (CallSet{1} << call_names.size()) - 1;

// A listing begins with exactly one of these.
inline constexpr CallSet directory_calls = set_of(Call::scandir, Call::opendir);
inline constexpr CallSet file_calls =
    set_of(Call::open, Call::close, Call::stat, Call::read, Call::write, Call::fsync, Call::rename,
           Call::unlink, Call::mkdir);
inline constexpr CallSet network_calls = set_of(Call::connect, Call::getaddrinfo);

}  // namespace poollab::shim
