#include "daemon/work/read_directory.hpp"

#include <dirent.h>

#include <cstdlib>

namespace poollab {
namespace {

// scandir's filter has no argument of its own, so it finds its list here.
thread_local NameList* names_being_read = nullptr;

// Takes the name and tells scandir to drop the entry, which spares it an allocation for each.
int collect(const dirent64* entry) {
  const std::string_view name = entry->d_name;
  if (name != "." && name != "..") names_being_read->add(name);
  return 0;
}

}  // namespace

void ReadDirectory::scan() {
  // scandir wants a path. This one names the very directory that was opened inside the root.
  const Fd directory = root_.open(path_);
  const std::string path = "/proc/self/fd/" + std::to_string(directory.get());

  names_being_read = &names_;
  dirent64** none_kept = nullptr;
  if (::scandir64(path.c_str(), &none_kept, collect, nullptr) < 0) refuse_directory(path_, errno);
  std::free(none_kept);  // NOLINT(*-implicit-pointer-conversion): scandir's own list
  names_.sort();
}

Step ReadDirectory::step(std::string& out) {
  if (written_ == 0) {
    scan();
    out += '[';
  }
  written_ = names_.append_json(out, written_, step_output_bytes);
  if (written_ < names_.size()) return Step::more;
  if (written_ > 0) out.pop_back();  // the last comma
  out += "]\n";
  return Step::done;
}

}  // namespace poollab
