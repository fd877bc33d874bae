#pragma once

#include <map>
#include <string>
#include <vector>

namespace spritebake {

constexpr int default_frame_ms = 100;

struct Frame {
  std::string sprite;
  int ms = default_frame_ms;
  /// Where to draw the sprite for this frame, from its usual place.
  int dx = 0;
  int dy = 0;

  bool operator==(const Frame&) const = default;
};

using Animations = std::map<std::string, std::vector<Frame>>;

}  // namespace spritebake
