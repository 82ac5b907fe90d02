// A lab's parameters for one run.
#pragma once

#include "client/lab/lab.hpp"

namespace poollab {

enum class Audience : bool { lesson, grader };

// Seed 0 gives the standard values. Only a lesson listens to the environment.
Facts choose_parameters(const Lab& lab, std::uint64_t seed, Audience audience);

// The facts, and numbers(ms): how many numbers keep brute force busy that long on this machine.
Scope scope_of(const Facts& facts);

}  // namespace poollab
