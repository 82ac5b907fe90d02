// One frame of `poollab top`, from the daemon's /stats and /jobs.
#pragma once

#include <vector>

#include "client/net/facts.hpp"
#include "client/view/terminal.hpp"

namespace poollab {

// No line is wider than the terminal. `silence` is how long the daemon has owed an answer.
std::vector<std::string> draw_dashboard(std::string_view authority, const Facts& stats,
                                        const Facts& jobs, Duration silence,
                                        const Terminal& terminal);

}  // namespace poollab
