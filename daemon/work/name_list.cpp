#include "daemon/work/name_list.hpp"

#include <endian.h>

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

namespace poollab {

void NameList::add(std::string_view name) {
  entries_.push_back({0, bytes_.size() & 0xFFFF'FFFF'FFFF, static_cast<std::uint16_t>(name.size())});
  bytes_.append(name) += '/';  // so that two bad halves cannot pass for one character
}

// Sorts names that agree in their first `depth` bytes by their next eight, then settles the ties.
// Comparing numbers needs no branch and no visit to the names, and is several times faster.
void NameList::sort_from(std::span<Entry> entries, std::size_t depth) {
  for (Entry& entry : entries) {
    std::uint64_t bytes = 0;
    name_of(entry).copy(reinterpret_cast<char*>(&bytes), sizeof bytes, depth);
    entry.key = be64toh(bytes);
  }
  boost::sort::pdqsort_branchless(entries.begin(), entries.end(),
                                  [](const Entry& a, const Entry& b) { return a.key < b.key; });

  for (auto first = entries.begin(); first != entries.end();) {
    const std::uint64_t key = first->key;
    const auto last = std::find_if(first, entries.end(), [key](const Entry& e) { return e.key != key; });
    const bool names_go_on = (key & 0xFF) != 0;
    if (last - first > 1 && names_go_on) sort_from({first, last}, depth + sizeof key);
    first = last;
  }
}

}  // namespace poollab
