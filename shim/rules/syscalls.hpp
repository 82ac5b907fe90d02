// The system calls behind each operation, for libc's syscall() and for the seccomp filter.
#pragma once

#include <sys/syscall.h>

#include "shim/rules/calls.hpp"

namespace poollab::shim {

// Where a system call's arguments say what it acts on.
enum class Shape : std::uint8_t { path, directory_and_path, descriptor, address };

struct Syscall {
  long number;
  Call call;
  Shape shape;
};

inline constexpr auto syscalls = std::to_array<Syscall>({
#ifdef SYS_open  // arm64 has only the newer forms
    {SYS_open, Call::open, Shape::path},
    {SYS_creat, Call::open, Shape::path},
    {SYS_stat, Call::stat, Shape::path},
    {SYS_lstat, Call::stat, Shape::path},
    {SYS_rename, Call::rename, Shape::path},
    {SYS_unlink, Call::unlink, Shape::path},
    {SYS_rmdir, Call::unlink, Shape::path},
    {SYS_mkdir, Call::mkdir, Shape::path},
    {SYS_getdents, Call::readdir, Shape::descriptor},
#endif
    {SYS_getdents64, Call::readdir, Shape::descriptor},
    {SYS_openat, Call::open, Shape::directory_and_path},
    {SYS_openat2, Call::open, Shape::directory_and_path},
    {SYS_close, Call::close, Shape::descriptor},
    {SYS_fstat, Call::stat, Shape::descriptor},
    {SYS_newfstatat, Call::stat, Shape::directory_and_path},
    {SYS_statx, Call::stat, Shape::directory_and_path},
    {SYS_read, Call::read, Shape::descriptor},
    {SYS_pread64, Call::read, Shape::descriptor},
    {SYS_readv, Call::read, Shape::descriptor},
    {SYS_preadv, Call::read, Shape::descriptor},
    {SYS_preadv2, Call::read, Shape::descriptor},
    {SYS_write, Call::write, Shape::descriptor},
    {SYS_pwrite64, Call::write, Shape::descriptor},
    {SYS_writev, Call::write, Shape::descriptor},
    {SYS_pwritev, Call::write, Shape::descriptor},
    {SYS_pwritev2, Call::write, Shape::descriptor},
    {SYS_fsync, Call::fsync, Shape::descriptor},
    {SYS_fdatasync, Call::fsync, Shape::descriptor},
    {SYS_renameat, Call::rename, Shape::directory_and_path},
    {SYS_renameat2, Call::rename, Shape::directory_and_path},
    {SYS_unlinkat, Call::unlink, Shape::directory_and_path},
    {SYS_mkdirat, Call::mkdir, Shape::directory_and_path},
    {SYS_connect, Call::connect, Shape::address},
});

// Indexed by number, so that the futex calls that pass through syscall() cost no search.
inline const Syscall* find_syscall(long number) {
  static constexpr auto places = [] {
    std::array<std::uint8_t, 512> table{};
    std::uint8_t place = 0;
    for (const Syscall& known : syscalls) table[static_cast<std::size_t>(known.number)] = ++place;
    return table;
  }();
  const auto index = static_cast<std::size_t>(number);
  return index < places.size() && places[index] != 0 ? &syscalls[places[index] - 1U] : nullptr;
}

}  // namespace poollab::shim
