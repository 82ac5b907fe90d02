// A lab's exercise, for one learner and one seed.
#pragma once

#include "client/lab/scene.hpp"

namespace poollab {

class Homework {
 public:
  // Throws BadInput if the lab has no exercise.
  Homework(const Lab& lab, const Places& places, std::uint64_t seed);

  std::string task() const;
  std::vector<std::string> hints() const;
  std::string solution() const;

  bool is_begun() const;
  // The learner's copy, made from the starter if there is none. Nothing ever writes over it.
  fs::path work_file() const;

  // Runs the file, and tells `narrate` what was done, what was expected and what happened.
  Conclusion grade(const fs::path& file, const Terminal& terminal,
                   const std::function<void(std::string_view)>& narrate) const;

 private:
  fs::path work_path() const { return places_.work / lab_.name() / exercise_.file; }
  fs::path given_file(std::string_view stem) const;
  std::string content_of(const fs::path& file) const;
  void add_answers(const fs::path& file, Facts& facts) const;

  const Lab& lab_;
  const Exercise& exercise_;
  const Places& places_;
  Facts facts_;
};

}  // namespace poollab
