// Whole files in and out. Errors name the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace poollab {

namespace fs = std::filesystem;

// Drops the byte-order mark that Windows editors add. Refuses a file of more than `limit` bytes.
std::string read_file(const fs::path& path, std::size_t limit = std::size_t{1} << 20);

void write_file(const fs::path& path, std::string_view content);

// The number after `key` in a /proc file of "Key: value" lines; -1 if there is none.
long proc_field(const fs::path& file, std::string_view key);

// Returns false, with errno set, if the descriptor stops taking bytes.
bool write_all(int fd, std::string_view bytes);

}  // namespace poollab
