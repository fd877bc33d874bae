// Where a body's frames lie on its sheets: a row per direction, the standing frame first and then the walk.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "image/image.hpp"
#include "runtime/spritebake_look.hpp"

namespace spritebake::extraction {

enum class Direction : uint8_t { south, east, north };

/// In the order of a sheet's rows. West is east mirrored, and is not stored.
constexpr std::array directions{Direction::south, Direction::east, Direction::north};

std::string_view name_of(Direction direction);

struct Pose {
  Direction direction = Direction::south;
  /// 0 stands; 1 and up walk.
  int column = 0;
};

struct SheetLayout {
  /// The side of a frame, which is square.
  int cell = 0;
  /// Frames in each direction's walk. A shorter walk leaves the last cells of its row clear.
  std::array<int, directions.size()> walks{};

  int walk(Direction direction) const { return walks[static_cast<size_t>(direction)]; }
  int columns() const;
  Size size() const;
  /// The cells in use, in reading order. Every list of frames is in this order.
  std::vector<Pose> poses() const;
  Point corner(Pose pose) const;
  /// The N of an item's frame_N.png.
  int frame_number(Pose pose) const;
};

using runtime::band_count;
using runtime::shade_step;

constexpr Rgba shade_pixel(int band) { return {static_cast<uint8_t>(band * shade_step), 0, 0, 255}; }

// A warning about one frame, from code that knows no file or item by name.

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

}  // namespace spritebake::extraction
