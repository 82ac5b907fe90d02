// File names, packed into one string, sorted bytewise and written as JSON.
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
  void sort();

  // Appends "name", for each name from `first` on, until `out` has grown by about `bytes`.
  // Returns the index of the next.
  std::size_t append_json(std::string& out, std::size_t first, std::size_t bytes) const;

  std::size_t size() const { return entries_.size(); }
  std::string_view operator[](std::size_t index) const { return name_of(entries_[index]); }

 private:
  struct Entry {
    std::uint32_t key;  // four bytes of the name, as a number that sorts as they do
    std::uint32_t length;
    std::size_t offset;
  };

  std::string_view name_of(const Entry& entry) const {
    return {&bytes_[entry.offset], entry.length};
  }
  static void sort_by_key(std::span<Entry> entries);
  void sort_from(std::span<Entry> entries, std::size_t depth);

  std::string bytes_;  // a slash after each name, and padded at the end
  std::size_t used_ = 0;
  std::size_t longest_ = 0;
  bool all_plain_ = false;  // no name needs escaping
  std::vector<Entry> entries_;
};

}  // namespace poollab
