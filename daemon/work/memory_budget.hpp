// A bound on the memory of all solver tables together. Any thread may use it.
#pragma once

#include <fmt/format.h>

#include <atomic>
#include <cstddef>

#include "daemon/base/errors.hpp"
#include "daemon/base/pinned.hpp"

namespace poollab {

class MemoryBudget : Pinned {
 public:
  explicit MemoryBudget(std::size_t limit_bytes) : limit_bytes_(limit_bytes) {}
  std::size_t limit_bytes() const { return limit_bytes_; }

  // Holds part of the budget for as long as it lives. Throws Refusal if that much is not free.
  class Claim : Pinned {
   public:
    Claim(MemoryBudget& budget, std::size_t bytes) : budget_(budget), bytes_(bytes) {
      std::size_t used = budget.used_bytes_;
      do {
        if (used + bytes > budget.limit_bytes_) {
          throw Refusal(Status::unavailable,
                        fmt::format("other subset-sums hold the {} MiB of --solver-memory-mib",
                                    budget.limit_bytes_ >> 20));
        }
      } while (!budget.used_bytes_.compare_exchange_weak(used, used + bytes));
    }
    ~Claim() { budget_.used_bytes_ -= bytes_; }

   private:
    MemoryBudget& budget_;
    std::size_t bytes_;
  };

 private:
  std::size_t limit_bytes_;
  std::atomic<std::size_t> used_bytes_ = 0;
};

}  // namespace poollab
