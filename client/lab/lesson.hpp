// Runs a lab for a learner: predict, run, see, explain. It asks and pauses only on a terminal.
#pragma once

#include "client/lab/scene.hpp"

namespace poollab {

Conclusion teach(const Lab& lab, const Places& places, std::uint64_t seed);

}  // namespace poollab
