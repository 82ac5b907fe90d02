#include "daemon/base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <fstream>

#include "daemon/base/errors.hpp"
#include "daemon/base/fd.hpp"
#include "daemon/base/text.hpp"

namespace poollab {

std::string read_file(const fs::path& path, std::size_t limit) {
  const auto unreadable = [&](const std::string& cause) {
    return BadInput(fmt::format("cannot read {}: {}", quote(path.native()), cause));
  };
  const auto check_size = [&](std::uintmax_t size) {
    if (size > limit) throw unreadable(fmt::format("it is over the limit of {} MiB", limit >> 20));
  };
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw unreadable(errno_text());

  std::string content;
  if (fs::is_regular_file(path)) {
    check_size(fs::file_size(path));
    content.reserve(fs::file_size(path));
  }
  std::array<char, 65536> block{};
  while (const ssize_t count = ::read(file.get(), block.data(), block.size())) {
    if (count < 0) throw unreadable(errno_text());
    content.append(block.data(), static_cast<std::size_t>(count));
    check_size(content.size());
  }
  if (content.starts_with("\xEF\xBB\xBF")) content.erase(0, 3);
  return content;
}

void write_file(const fs::path& path, std::string_view content) {
  const Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !write_all(file.get(), content)) {
    const int error = errno;
    throw_errno("cannot write " + quote(path.native()), error);
  }
}

long proc_field(const fs::path& file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) return std::strtol(&line[key.size()], nullptr, 10);
  }
  return -1;
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

}  // namespace poollab
