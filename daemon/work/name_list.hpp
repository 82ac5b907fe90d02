// File names, packed into one string and sorted bytewise.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace poollab {

class NameList {
 public:
  void add(std::string_view name);
  void sort() { sort_from(entries_, 0); }

  std::string_view all_bytes() const { return bytes_; }
  std::size_t size() const { return entries_.size(); }
  std::string_view operator[](std::size_t index) const { return name_of(entries_[index]); }

 private:
  struct Entry {
    std::uint64_t key;  // eight bytes of the name, as a number that sorts as they do
    std::uint64_t offset : 48;
    std::uint64_t length : 16;
  };

  std::string_view name_of(const Entry& entry) const { return {&bytes_[entry.offset], entry.length}; }
  void sort_from(std::span<Entry> entries, std::size_t depth);

  std::string bytes_;
  std::vector<Entry> entries_;
};

}  // namespace poollab
