#include "client/lab/progress.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "daemon/base/errors.hpp"
#include "daemon/base/fd.hpp"
#include "daemon/base/text.hpp"

namespace poollab {
namespace {

namespace json = boost::json;

constexpr int progress_format_version = 1;

LabProgress lab_from(const json::value& lab) {
  LabProgress progress{lab.at("seed").to_number<std::uint64_t>(), lab.at("ran").as_bool(),
                       lab.at("passed").as_bool(), lab.at("saw_solution").as_bool(),
                       lab.at("hints").to_number<std::uint64_t>()};
  for (const auto& entry : lab.at("predictions").as_object()) {
    progress.predictions[entry.key()] = {std::string(entry.value().at("predicted").as_string()),
                                         std::string(entry.value().at("measured").as_string())};
  }
  return progress;
}

}  // namespace

std::string to_json(const LabProgress& progress) {
  json::object predictions;
  for (const auto& [question, prediction] : progress.predictions) {
    predictions[valid_utf8(question)] = {{"predicted", valid_utf8(prediction.predicted)},
                                         {"measured", valid_utf8(prediction.measured)}};
  }
  return json::serialize(json::object{{"seed", progress.seed},
                                      {"ran", progress.ran},
                                      {"passed", progress.passed},
                                      {"saw_solution", progress.saw_solution},
                                      {"hints", progress.hints},
                                      {"predictions", predictions}});
}

Progress read_progress(const fs::path& work) {
  const fs::path file = work / "progress.json";
  if (!fs::exists(file)) return {};
  const std::string text = read_file(file, std::size_t{16} << 20);
  const auto refuse = [&](std::string_view cause) {
    return BadInput(
        fmt::format("{} {}; move it away to start afresh. Your exercises are not in it.",
                    quote(file.native()), cause));
  };
  try {
    const json::value document = json::parse(text);
    if (document.at("format").as_int64() > progress_format_version)
      throw refuse("is from a newer poollab");
    Progress progress;
    for (const auto& lab : document.at("labs").as_object())
      progress[lab.key()] = lab_from(lab.value());
    return progress;
  } catch (const BadInput&) {
    throw;
  } catch (const std::exception&) {
    throw refuse("is damaged");
  }
}

void update_progress(const fs::path& work, const std::string& lab,
                     const std::function<void(LabProgress&)>& change) {
  fs::create_directories(work);
  const Fd folder(checked(::open(work.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                          "cannot open the work folder"));
  ::flock(folder.get(), LOCK_EX);

  Progress progress = read_progress(work);
  change(progress[valid_utf8(lab)]);
  std::string labs;
  for (const auto& [name, entry] : progress)
    labs += fmt::format("{}\n  {}: {}", labs.empty() ? "" : ",", json_string(name), to_json(entry));

  const fs::path draft = work / "progress.json.new";
  write_file(draft, fmt::format("{{\"format\": {}, \"labs\": {{{}\n}}}}\n", progress_format_version,
                                labs));
  ::fsync(Fd(::open(draft.c_str(), O_RDONLY | O_CLOEXEC)).get());
  fs::rename(draft, work / "progress.json");
}

}  // namespace poollab
