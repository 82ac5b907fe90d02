// Writes "Match: [1,2,-3]\n" for a mask. The text for each four bits of a mask is made once, so a
// line is a few copies of a fixed size, with no branch that depends on the mask.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <memory>
#include <utility>

#include "daemon/work/mask_sums.hpp"
#include "daemon/work/work.hpp"

namespace poollab {

class MatchWriter {
 public:
  explicit MatchWriter(std::span<const std::int64_t> numbers) : groups_((numbers.size() + 3) / 4) {
    for (std::size_t bit = 0; bit < numbers.size(); ++bit) {
      const std::string number = fmt::to_string(numbers[numbers.size() - 1 - bit]) + ',';
      Group& group = groups_[groups_.size() - 1 - (bit / 4)];
      const std::size_t half = std::size_t{1} << (bit % 4);
      for (std::size_t lower = 0; lower < half; ++lower) {
        Text& text = group[half + lower];
        text.length = number.size() + group[lower].length;
        std::copy_n(group[lower].bytes.data(), group[lower].length,
                    std::ranges::copy(number, text.bytes.data()).out);
        longest_ = std::max(longest_, text.length);
      }
    }
  }

  bool is_full() const { return size_ >= step_output_bytes; }

  // The mask must not be empty, nor the writer full.
  void write(Mask mask) {
    char* end = std::ranges::copy(start, &(*buffer_)[size_]).out;
    std::size_t shift = 4 * groups_.size();
    const bool short_texts = longest_ <= piece;
    for (const Group& group : groups_) {
      const Text& text = group[(mask >> (shift -= 4)) & 15];
      std::memcpy(end, text.bytes.data(), piece);
      if (!short_texts) std::memcpy(end + piece, &text.bytes[piece], text.bytes.size() - piece);
      end += text.length;
    }
    end[-1] = ']';
    *end++ = '\n';
    size_ = static_cast<std::size_t>(end - buffer_->data());
  }

  void move_to(std::string& out) { out.append(buffer_->data(), std::exchange(size_, 0)); }

 private:
  static constexpr std::string_view start = "Match: [";
  static constexpr std::size_t piece = 16;
  struct Text {
    std::array<char, 5 * piece> bytes{};  // four of "-9007199254740992,"
    std::size_t length = 0;
  };
  using Group = std::array<Text, 16>;
  using Buffer = std::array<char, step_output_bytes + (17 * sizeof(Text))>;

  std::vector<Group> groups_;  // the highest bits first
  std::size_t longest_ = 0;
  std::unique_ptr<Buffer> buffer_ = std::make_unique_for_overwrite<Buffer>();
  std::size_t size_ = 0;
};

}  // namespace poollab
