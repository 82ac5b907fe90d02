#include "client/launch/places.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <sstream>

#include "daemon/base/options.hpp"
#include "daemon/base/text.hpp"

namespace poollab {

Places Places::find() {
  const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  Places places{prefix / "bin", prefix / "lib", prefix / "include/poollab",
                prefix / "share/poollab/labs"};
  places.in_checkout = fs::is_symlink(places.labs);
  places.labs = fs::weakly_canonical(places.labs);
  if (places.in_checkout) {
    places.work = places.labs / "work";
    places.runs = prefix / "runs";
  } else {
    places.work = fs::path(environment("HOME").value_or(".")) / "poollab-work";
    places.runs = places.work / "runs";
  }
  if (const auto labs = environment("POOLLAB_LABS")) places.labs = fs::absolute(*labs);
  if (const auto work = environment("POOLLAB_WORK")) {
    places.work = fs::absolute(*work);
    places.runs = places.work / "runs";
  }
  return places;
}

std::string Places::how_to(std::string_view command, std::int64_t lab) const {
  return in_checkout ? fmt::format("make {}-{}", command, lab)
                     : fmt::format("poollab {} {}", command, lab);
}

std::string short_path(const fs::path& path) {
  const fs::path relative = path.lexically_relative(fs::current_path());
  return printable(relative.empty() || *relative.begin() == ".." ? path.native()
                                                                 : relative.native());
}

std::optional<fs::path> find_program(const std::string& name) {
  const auto runs = [](const fs::path& path) {
    return ::access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path);
  };
  if (name.find('/') != std::string::npos)
    return runs(name) ? std::optional<fs::path>(name) : std::nullopt;
  std::istringstream folders(environment("PATH").value_or("/bin:/usr/bin"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (runs(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  return std::nullopt;
}

}  // namespace poollab
