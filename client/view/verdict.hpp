// The sentences under a timeline.
#pragma once

#include "client/view/findings.hpp"

namespace poollab {

std::vector<std::string> put_into_words(const Trace& trace, const Findings& findings);

}  // namespace poollab
