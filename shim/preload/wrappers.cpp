// Every spelling of every operation: plain, 64, at, fortified, and from before glibc 2.33.
// libc's calls to itself do not come through here, so each call of the program's is charged once.
#include <dirent.h>
#include <netdb.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>

#include "shim/preload/intercept.hpp"
#include "shim/preload/real.hpp"
#include "shim/rules/syscalls.hpp"

namespace poollab::shim {
namespace {

using Path = const char*;
using Filter = int (*)(const dirent64*);
using Compare = int (*)(const dirent64**, const dirent64**);
using Stat = struct stat64;  // the 64 and plain forms of a type are the same on 64-bit Linux
static_assert(sizeof(long) == 8);

Target named(Path path) {
  return {AT_FDCWD, path};
}
Target at(int fd, Path path) {
  return {fd, path};
}
Target on(int fd) {
  return {fd, nullptr};
}
Target in(DIR* directory) {
  return on(directory != nullptr ? ::dirfd(directory) : -1);
}
Target no_file(const char* name) {
  return {Target::no_file, name};
}

Attempt raw_listing(int fd) {
  const ErrnoKeeper keeper;
  return {Call::readdir, on(fd), ::lseek(fd, 0, SEEK_CUR) == 0};
}

int fail_by_result(int error) {
  return error;
}

int fail_lookup(int error) {
  if (error == EAGAIN) return EAI_AGAIN;
  if (error == ENOENT) return EAI_NONAME;
  errno = error;
  return EAI_SYSTEM;
}

constexpr CallSet raw_listing_calls = directory_calls | set_of(Call::readdir);

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FORWARD(calls, attempt, name, arguments, ...) \
  if (!is_watched(calls)) [[likely]]                  \
    return real_##name.get() arguments;               \
  return intercept(attempt, [=] { return real_##name.get() arguments; } __VA_OPT__(, ) __VA_ARGS__)

// The optional last argument is how the function fails, if not in the usual way.
#define WRAP(call, Result, name, parameters, arguments, target, ...)                          \
  POOLLAB_INTERPOSE(Result, name, parameters) {                                               \
    FORWARD(set_of(Call::call), (Attempt{Call::call, target}), name, arguments, __VA_ARGS__); \
  }

#define WRAP_64_TOO(call, Result, name, ...) \
  WRAP(call, Result, name, __VA_ARGS__) WRAP(call, Result, name##64, __VA_ARGS__)

// The mode is there only when the flags say so.
#define WRAP_OPEN(name, parameters, arguments, target)                               \
  POOLLAB_INTERPOSE(int, name, parameters) {                                         \
    va_list rest;                                                                    \
    va_start(rest, flags);                                                           \
    const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE; \
    const mode_t mode = creates ? va_arg(rest, mode_t) : 0;                          \
    va_end(rest);                                                                    \
    FORWARD(set_of(Call::open), (Attempt{Call::open, target}), name, arguments);     \
  }

#define WRAP_RAW_LISTING(name, parameters, arguments)             \
  POOLLAB_INTERPOSE(ssize_t, name, parameters) {                  \
    FORWARD(raw_listing_calls, raw_listing(fd), name, arguments); \
  }

#define WRAP_CONNECT(name)                                                               \
  POOLLAB_INTERPOSE(int, name, (int fd, const sockaddr* to, socklen_t size)) {           \
    FORWARD(set_of(Call::connect),                                                       \
            (Attempt{Call::connect, no_file(describe_address(to, size).c_str())}), name, \
            (fd, to, size));                                                             \
  }

// clang-format off
WRAP_64_TOO(scandir, int, scandir,   (Path p, dirent64*** l, Filter f, Compare c), (p, l, f, c), named(p))
WRAP_64_TOO(scandir, int, scandirat, (int d, Path p, dirent64*** l, Filter f, Compare c), (d, p, l, f, c), at(d, p))

WRAP(opendir, DIR*, opendir,   (Path p), (p), named(p))
WRAP(opendir, DIR*, fdopendir, (int fd), (fd), on(fd))

WRAP_64_TOO(readdir, dirent64*, readdir, (DIR* d), (d), in(d))
WRAP(readdir, int, readdir_r,   (DIR* d, dirent64* e, dirent64** r), (d, e, r), in(d), fail_by_result)
WRAP(readdir, int, readdir64_r, (DIR* d, dirent64* e, dirent64** r), (d, e, r), in(d), fail_by_result)
WRAP_RAW_LISTING(getdents64,      (int fd, void* b, size_t n), (fd, b, n))
WRAP_RAW_LISTING(getdirentries,   (int fd, char* b, size_t n, off_t* o), (fd, b, n, o))
WRAP_RAW_LISTING(getdirentries64, (int fd, char* b, size_t n, off_t* o), (fd, b, n, o))

WRAP_OPEN(open,     (Path p, int flags, ...), (p, flags, mode), named(p))
WRAP_OPEN(open64,   (Path p, int flags, ...), (p, flags, mode), named(p))
WRAP_OPEN(__open,   (Path p, int flags, ...), (p, flags, mode), named(p))
WRAP_OPEN(__open64, (Path p, int flags, ...), (p, flags, mode), named(p))
WRAP_OPEN(openat,   (int d, Path p, int flags, ...), (d, p, flags, mode), at(d, p))
WRAP_OPEN(openat64, (int d, Path p, int flags, ...), (d, p, flags, mode), at(d, p))
WRAP(open, int, __open_2,     (Path p, int f), (p, f), named(p))
WRAP(open, int, __open64_2,   (Path p, int f), (p, f), named(p))
WRAP(open, int, __openat_2,   (int d, Path p, int f), (d, p, f), at(d, p))
WRAP(open, int, __openat64_2, (int d, Path p, int f), (d, p, f), at(d, p))
WRAP_64_TOO(open, int,   creat,   (Path p, mode_t m), (p, m), named(p))
WRAP_64_TOO(open, FILE*, fopen,   (Path p, const char* m), (p, m), named(p))
WRAP_64_TOO(open, FILE*, freopen, (Path p, const char* m, FILE* f), (p, m, f), named(p))

WRAP(close, int, close,   (int fd), (fd), on(fd))
WRAP(close, int, __close, (int fd), (fd), on(fd))

WRAP_64_TOO(stat, int, stat,       (Path p, Stat* s), (p, s), named(p))
WRAP_64_TOO(stat, int, lstat,      (Path p, Stat* s), (p, s), named(p))
WRAP_64_TOO(stat, int, fstat,      (int fd, Stat* s), (fd, s), on(fd))
WRAP_64_TOO(stat, int, fstatat,    (int d, Path p, Stat* s, int f), (d, p, s, f), at(d, p))
WRAP_64_TOO(stat, int, __xstat,    (int v, Path p, Stat* s), (v, p, s), named(p))
WRAP_64_TOO(stat, int, __lxstat,   (int v, Path p, Stat* s), (v, p, s), named(p))
WRAP_64_TOO(stat, int, __fxstat,   (int v, int fd, Stat* s), (v, fd, s), on(fd))
WRAP_64_TOO(stat, int, __fxstatat, (int v, int d, Path p, Stat* s, int f), (v, d, p, s, f), at(d, p))
WRAP(stat, int, statx, (int d, Path p, int f, unsigned m, struct statx* s), (d, p, f, m, s), at(d, p))

WRAP(read, ssize_t, read,          (int fd, void* b, size_t n), (fd, b, n), on(fd))
WRAP(read, ssize_t, __read,        (int fd, void* b, size_t n), (fd, b, n), on(fd))
WRAP(read, ssize_t, __read_chk,    (int fd, void* b, size_t n, size_t z), (fd, b, n, z), on(fd))
WRAP_64_TOO(read, ssize_t, pread,  (int fd, void* b, size_t n, off_t o), (fd, b, n, o), on(fd))
WRAP(read, ssize_t, __pread64,     (int fd, void* b, size_t n, off_t o), (fd, b, n, o), on(fd))
WRAP(read, ssize_t, __pread_chk,   (int fd, void* b, size_t n, off_t o, size_t z), (fd, b, n, o, z), on(fd))
WRAP(read, ssize_t, __pread64_chk, (int fd, void* b, size_t n, off_t o, size_t z), (fd, b, n, o, z), on(fd))
WRAP(read, ssize_t, readv,         (int fd, const iovec* v, int n), (fd, v, n), on(fd))
WRAP_64_TOO(read, ssize_t, preadv, (int fd, const iovec* v, int n, off_t o), (fd, v, n, o), on(fd))
WRAP(read, ssize_t, preadv2,       (int fd, const iovec* v, int n, off_t o, int f), (fd, v, n, o, f), on(fd))
WRAP(read, ssize_t, preadv64v2,    (int fd, const iovec* v, int n, off_t o, int f), (fd, v, n, o, f), on(fd))

WRAP(write, ssize_t, write,          (int fd, const void* b, size_t n), (fd, b, n), on(fd))
WRAP(write, ssize_t, __write,        (int fd, const void* b, size_t n), (fd, b, n), on(fd))
WRAP_64_TOO(write, ssize_t, pwrite,  (int fd, const void* b, size_t n, off_t o), (fd, b, n, o), on(fd))
WRAP(write, ssize_t, __pwrite64,     (int fd, const void* b, size_t n, off_t o), (fd, b, n, o), on(fd))
WRAP(write, ssize_t, writev,         (int fd, const iovec* v, int n), (fd, v, n), on(fd))
WRAP_64_TOO(write, ssize_t, pwritev, (int fd, const iovec* v, int n, off_t o), (fd, v, n, o), on(fd))
WRAP(write, ssize_t, pwritev2,       (int fd, const iovec* v, int n, off_t o, int f), (fd, v, n, o, f), on(fd))
WRAP(write, ssize_t, pwritev64v2,    (int fd, const iovec* v, int n, off_t o, int f), (fd, v, n, o, f), on(fd))

WRAP(fsync, int, fsync,     (int fd), (fd), on(fd))
WRAP(fsync, int, fdatasync, (int fd), (fd), on(fd))

WRAP(rename, int, rename,    (Path p, Path q), (p, q), named(p))
WRAP(rename, int, renameat,  (int d, Path p, int e, Path q), (d, p, e, q), at(d, p))
WRAP(rename, int, renameat2, (int d, Path p, int e, Path q, unsigned f), (d, p, e, q, f), at(d, p))

WRAP(unlink, int, unlink,   (Path p), (p), named(p))
WRAP(unlink, int, rmdir,    (Path p), (p), named(p))
WRAP(unlink, int, remove,   (Path p), (p), named(p))
WRAP(unlink, int, unlinkat, (int d, Path p, int f), (d, p, f), at(d, p))

WRAP(mkdir, int, mkdir,   (Path p, mode_t m), (p, m), named(p))
WRAP(mkdir, int, mkdirat, (int d, Path p, mode_t m), (d, p, m), at(d, p))

WRAP_CONNECT(connect)
WRAP_CONNECT(__connect)

WRAP(getaddrinfo, int, getaddrinfo, (const char* h, const char* s, const addrinfo* i, addrinfo** r), (h, s, i, r), no_file(h), fail_lookup)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

// The caller's count of arguments is unknown. Passing on six is harmless: the kernel ignores
// extras.
POOLLAB_INTERPOSE(long, syscall, (long number, ...)) {
  std::array<long, 6> a{};
  va_list list;
  va_start(list, number);
  for (long& argument : a) argument = va_arg(list, long);
  va_end(list);
  const auto real_call = [&] {
    return real_syscall.get()(number, a[0], a[1], a[2], a[3], a[4], a[5]);
  };

  const Syscall* const known = find_syscall(number);
  if (known == nullptr) return real_call();
  const bool lists = known->call == Call::readdir;
  if (!is_watched(lists ? raw_listing_calls : set_of(known->call))) return real_call();

  // NOLINTBEGIN(performance-no-int-to-ptr): a system call's arguments are numbers
  const int fd = static_cast<int>(a[0]);
  if (lists) return intercept(raw_listing(fd), real_call);
  AddressText address;
  Target target = on(fd);
  if (known->shape == Shape::path) target = named(reinterpret_cast<Path>(a[0]));
  if (known->shape == Shape::directory_and_path) target = at(fd, reinterpret_cast<Path>(a[1]));
  if (known->shape == Shape::address) {
    address =
        describe_address(reinterpret_cast<const sockaddr*>(a[1]), static_cast<socklen_t>(a[2]));
    target = no_file(address.c_str());
  }
  // NOLINTEND(performance-no-int-to-ptr)
  return intercept({known->call, target}, real_call);
}

}  // namespace poollab::shim
