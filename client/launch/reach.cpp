#include "client/launch/reach.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cstring>

#include "daemon/base/fd.hpp"

namespace poollab {
namespace {

// All zero if the file is too short.
template <class Record>
Record read_at(const Fd& file, std::uint64_t offset) {
  Record record{};
  const bool whole =
      ::pread(file.get(), &record, sizeof record, static_cast<off_t>(offset)) == sizeof record;
  return whole ? record : Record{};
}

bool has_go_section(const Fd& file, const Elf64_Ehdr& header) {
  const auto section = [&](std::uint64_t index) {
    return read_at<Elf64_Shdr>(file, header.e_shoff + (index * header.e_shentsize));
  };
  const std::uint64_t names = section(header.e_shstrndx).sh_offset;
  constexpr auto wanted = std::to_array(".go.buildinfo");
  for (std::uint64_t i = 0; i < header.e_shnum; ++i) {
    if (read_at<std::array<char, wanted.size()>>(file, names + section(i).sh_name) == wanted)
      return true;
  }
  return false;
}

bool has_interpreter(const Fd& file, const Elf64_Ehdr& header) {
  for (std::uint64_t i = 0; i < header.e_phnum; ++i) {
    if (read_at<Elf64_Phdr>(file, header.e_phoff + (i * header.e_phentsize)).p_type == PT_INTERP)
      return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> why_out_of_reach(const fs::path& program) {
  struct stat facts{};
  if (::stat(program.c_str(), &facts) != 0) return std::nullopt;
  if (((facts.st_mode & S_ISUID) != 0 && facts.st_uid != ::getuid()) ||
      ((facts.st_mode & S_ISGID) != 0 && facts.st_gid != ::getgid())) {
    return "is setuid or setgid, so the dynamic linker ignores LD_PRELOAD";
  }
  const Fd file(::open(program.c_str(), O_RDONLY | O_CLOEXEC));
  const auto header = read_at<Elf64_Ehdr>(file, 0);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return std::nullopt;
  if (header.e_ident[EI_CLASS] != ELFCLASS64) return "is a 32-bit program";
  if (has_go_section(file, header))
    return "is a Go program, which makes its system calls without libc";
  if (!has_interpreter(file, header)) return "is statically linked";
  return std::nullopt;
}

}  // namespace poollab
