// Command lines as a lab prints them. No shell ever runs one; this reads the little that they use
// of a shell's syntax: quotes, and $(seq ...).
#pragma once

#include "daemon/base/options.hpp"

namespace poollab {

// Throws BadInput.
Arguments split_words(std::string_view command);

// So that a shell, or split_words, reads it back as one word.
std::string shell_word(std::string_view text);

// "  $ command", continued with backslashes so that it fits and can still be pasted.
std::string command_lines(std::string_view command, std::size_t width);

}  // namespace poollab
