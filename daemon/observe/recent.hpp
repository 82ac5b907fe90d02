// The last N things added. Older ones are overwritten.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace poollab {

template <class Item, std::size_t capacity>
class Recent {
 public:
  // The place for a new item. It may still hold an old one, whose strings can then be reused.
  Item& add() {
    if (items_.size() < capacity) items_.emplace_back();
    return items_[added_++ % capacity];
  }

  std::uint64_t dropped() const { return added_ - items_.size(); }

  template <class Visit>
  void oldest_first(Visit visit) const {
    for (std::uint64_t i = dropped(); i < added_; ++i) visit(items_[i % capacity]);
  }

 private:
  std::vector<Item> items_;
  std::uint64_t added_ = 0;
};

}  // namespace poollab
