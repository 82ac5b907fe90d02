// A zero-filled array taken straight from the kernel. A page costs nothing until it is touched,
// and goes back to the kernel with the array.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <span>

#include "daemon/base/pinned.hpp"

namespace poollab {

template <class Item>
class Pages : Pinned {
 public:
  explicit Pages(std::size_t count) : items_(map(count), count) {}
  ~Pages() { ::munmap(items_.data(), items_.size_bytes()); }

  std::span<Item> items() const { return items_; }
  Item& operator[](std::size_t index) const { return items_[index]; }

  // For large arrays read at random: fewer page faults and TLB misses.
  void prefer_huge_pages() { ::madvise(items_.data(), items_.size_bytes(), MADV_HUGEPAGE); }

 private:
  static Item* map(std::size_t count) {
    auto* address = ::mmap(nullptr, count * sizeof(Item), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address == MAP_FAILED) throw std::bad_alloc();
    return static_cast<Item*>(address);
  }

  std::span<Item> items_;
};

}  // namespace poollab
