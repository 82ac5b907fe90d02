// Text without the heap. It can live in shared memory, and be used in a signal handler.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace poollab::shim {

// std::string_view::substr can throw, which would need libstdc++.
constexpr std::string_view first(std::string_view text, std::size_t count) {
  return {text.data(), std::min(count, text.size())};
}

constexpr std::string_view after(std::string_view text, std::size_t count) {
  text.remove_prefix(std::min(count, text.size()));
  return text;
}

// All zero bytes is the empty text. It is followed by a NUL whenever it has been written to.
template <std::size_t capacity>
class ShortText {
 public:
  std::string_view view() const { return {bytes_.data(), std::min<std::size_t>(size_, capacity)}; }
  const char* c_str() const { return bytes_.data(); }

  // Returns false, having taken what fits, if not all of it does.
  bool append(std::string_view text) {
    const std::size_t size = view().size();
    const std::size_t count = std::min(text.size(), capacity - size);
    if (count > 0) std::memcpy(&bytes_[size], text.data(), count);
    resize(size + count);
    return count == text.size();
  }

  void append_number(unsigned number) {
    if (number >= 10) append_number(number / 10);
    append(first(after("0123456789", number % 10), 1));
  }

  // Keeps the end of a text that is too long: that is where a path's own name is.
  void assign_tail(std::string_view text) {
    resize(0);
    if (text.size() > capacity) {
      append("...");
      text = after(text, text.size() - capacity + 3);
    }
    append(text);
  }

  // Lets `write(buffer, room)` supply the text. It returns a length, or a negative number.
  template <class Write>
  void fill(Write write) {
    const auto size = write(bytes_.data(), capacity);
    resize(size > 0 ? static_cast<std::size_t>(size) : 0);
  }

  void resize(std::size_t size) {
    size_ = static_cast<std::uint16_t>(size);
    bytes_[size] = '\0';
  }

 private:
  std::uint16_t size_ = 0;
  std::array<char, capacity + 1> bytes_{};
};

}  // namespace poollab::shim
