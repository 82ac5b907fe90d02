// What the daemon and a worker process say to each other over their socket.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "daemon/base/errors.hpp"

namespace poollab {

enum class FrameType : std::uint16_t {
  // To the worker.
  run,    // carries saved work
  pause,  // ignored if the work is over
  // To the daemon.
  ready,
  output,
  finished,  // carries the last output
  paused,    // carries saved work
  failed,    // carries the cause
};

struct Frame {
  FrameType type;
  std::string_view payload = {};
  Status status = Status::ok;
};

struct FrameHeader {
  FrameType type;
  Status status;
  std::uint32_t payload_bytes;
};

inline void append_frame(std::string& out, const Frame& frame) {
  const FrameHeader header{frame.type, frame.status,
                           static_cast<std::uint32_t>(frame.payload.size())};
  out.append(reinterpret_cast<const char*>(&header), sizeof header).append(frame.payload);
}

class FrameReader {
 public:
  void add(std::string_view bytes) {
    buffer_.erase(0, std::exchange(used_, 0));
    buffer_ += bytes;
  }

  // The next whole frame. Its payload is valid until add().
  std::optional<Frame> next() {
    const std::string_view rest = std::string_view(buffer_).substr(used_);
    FrameHeader header{};
    if (rest.size() < sizeof header) return std::nullopt;
    std::memcpy(&header, rest.data(), sizeof header);
    if (rest.size() < sizeof header + header.payload_bytes) return std::nullopt;
    used_ += sizeof header + header.payload_bytes;
    return Frame{header.type, rest.substr(sizeof header, header.payload_bytes), header.status};
  }

 private:
  std::string buffer_;
  std::size_t used_ = 0;
};

}  // namespace poollab
