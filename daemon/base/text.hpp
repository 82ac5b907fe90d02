// Keeps other people's bytes harmless: in JSON, in messages and on a terminal.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace poollab {

// Removes and returns the first character of non-empty text. Bytes that are not UTF-8 give U+FFFD.
char32_t take_character(std::string_view& text);
void append_character(std::string& out, char32_t character);

std::string valid_utf8(std::string_view bytes);

// Whether quotes around it are all that it needs.
bool is_plain_json(std::string_view bytes);
void append_json_string(std::string& out, std::string_view bytes);
std::string json_string(std::string_view bytes);
std::string json_strings(std::span<const std::string> texts);

// Valid UTF-8 with control characters spelled out, so that it cannot steer a terminal.
std::string printable(std::string_view bytes);

// 'text' for an error message: printable, and shortened if it is long.
std::string quote(std::string_view bytes);

std::string_view trim(std::string_view text);

}  // namespace poollab
