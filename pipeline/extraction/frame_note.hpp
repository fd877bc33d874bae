// A warning about one frame, from code that knows no file or item by name.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace spritebake::characters {

struct FrameNote {
  enum class About : uint8_t { frame, override_image };

  /// An index into the layout's poses.
  size_t frame = 0;
  /// Continues a sentence whose subject is the frame or its override.
  std::string fault;
  std::string remedy;
  About about = About::frame;
};

using FrameNotes = std::vector<FrameNote>;

}  // namespace spritebake::characters
