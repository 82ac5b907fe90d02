// Listing a directory as work. io_uring has no operation for it, so the first step blocks its
// thread in scandir for as long as the disk takes. That is why there is a pool.
#pragma once

#include "daemon/work/name_list.hpp"
#include "daemon/work/root.hpp"
#include "daemon/work/work.hpp"

namespace poollab {

class ReadDirectory final : public Work {
 public:
  ReadDirectory(const Root& root, std::string relative) : root_(root), path_(std::move(relative)) {}
  Step step(std::string& out) override;

 private:
  void scan();

  const Root& root_;
  std::string path_;
  NameList names_;

  std::size_t written_ = 0;
};

}  // namespace poollab
