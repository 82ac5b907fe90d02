// A base for objects whose address is known to the kernel or to another thread.
#pragma once

namespace poollab {

class Pinned {
 public:
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;

 protected:
  Pinned() = default;
  ~Pinned() = default;
};

}  // namespace poollab
