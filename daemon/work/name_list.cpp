#include "daemon/work/name_list.hpp"

#include <endian.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "daemon/base/text.hpp"

namespace poollab {
namespace {

// Copying a fixed size is faster than copying the exact one, and the padding makes it safe.
constexpr std::size_t piece = 32;

void copy_in_pieces(char* to, const char* from, std::size_t size) {
  for (std::size_t i = 0; i < size; i += piece) std::memcpy(to + i, from + i, piece);
}

}  // namespace

void NameList::add(std::string_view name) {
  const std::size_t offset = used_;
  used_ += name.size() + 1;
  longest_ = std::max(longest_, name.size());
  if (used_ + piece > bytes_.size()) {
    bytes_.resize((2 * used_) + 4096, '/');
    entries_.reserve(bytes_.size() / sizeof(Entry));
  }
  name.copy(&bytes_[offset], name.size());
  entries_.push_back({0, static_cast<std::uint32_t>(name.size()), offset});
}

void NameList::sort() {
  sort_from(entries_, 0);
  all_plain_ = is_plain_json({bytes_.data(), used_});  // one pass, not one for each name
}

std::size_t NameList::append_json(std::string& out, std::size_t first, std::size_t bytes) const {
  std::size_t end = out.size();
  const std::size_t limit = end + std::min(bytes, used_ + (2 * size()));
  if (!all_plain_) {
    for (; first < size() && out.size() < limit; out += ',')
      append_json_string(out, (*this)[first++]);
    return first;
  }
  out.resize(limit + longest_ + (2 * piece));
  char* const text = out.data();
  for (; first < size() && end < limit; ++first) {
    const std::string_view name = (*this)[first];
    text[end] = '"';
    copy_in_pieces(text + end + 1, name.data(), name.size());
    end += name.size() + 3;
    text[end - 2] = '"';
    text[end - 1] = ',';
  }
  out.resize(end);
  return first;
}

// A radix sort, lowest byte first. It compares nothing, so there are no branches to guess wrong.
void NameList::sort_by_key(std::span<Entry> entries) {
  if (entries.size() < 64) {
    std::ranges::sort(entries, {}, &Entry::key);
    return;
  }
  std::vector<Entry> spare(entries.size());
  std::span<Entry> from = entries;
  std::span<Entry> to = spare;
  for (const unsigned shift : {0U, 8U, 16U, 24U}) {
    std::array<std::uint32_t, 256> places{};
    for (const Entry& entry : from) ++places[(entry.key >> shift) & 0xFF];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const Entry& entry : from) to[places[(entry.key >> shift) & 0xFF]++] = entry;
    std::swap(from, to);
  }
}

// Sorts names that agree in their first `depth` bytes by their next four, then settles the ties.
void NameList::sort_from(std::span<Entry> entries, std::size_t depth) {
  for (Entry& entry : entries) {
    std::uint32_t bytes = 0;
    std::memcpy(&bytes, &bytes_[entry.offset + depth], sizeof bytes);
    const std::size_t left = entry.length - depth;
    entry.key = be32toh(bytes) & (left >= sizeof bytes ? UINT32_MAX : ~(UINT32_MAX >> (8 * left)));
  }
  sort_by_key(entries);

  for (auto first = entries.begin(); first != entries.end();) {
    const std::uint32_t key = first->key;
    const auto last =
        std::find_if(first, entries.end(), [key](const Entry& e) { return e.key != key; });
    const bool names_go_on = (key & 0xFF) != 0;
    if (last - first > 1 && names_go_on) sort_from({first, last}, depth + sizeof key);
    first = last;
  }
}

}  // namespace poollab
