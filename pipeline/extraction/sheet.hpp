// Where a body's frames lie on its sheets: a row per direction, with the standing frame and then each move.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "image/image.hpp"
#include "runtime/spritebake_look.hpp"

namespace spritebake::extraction {

enum class Direction : uint8_t { south, east, north, west, south_east, north_east, north_west, south_west };

/// As PixelLab names them, in the order of `Direction`.
constexpr std::array<std::string_view, 8> direction_names{"south",      "east",       "north",      "west",
                                                          "south-east", "north-east", "north-west", "south-west"};

inline std::string_view name_of(Direction direction) { return direction_names[static_cast<size_t>(direction)]; }
/// The direction that a mirror shows. South and north are their own.
Direction opposite_side(Direction direction);
/// Whether the face is out of sight.
bool faces_away(Direction direction);

struct Pose {
  Direction direction = Direction::south;
  /// On the sheet. 0 stands.
  int column = 0;
  /// 0 stands.
  size_t move = 0;
  /// Within the move.
  int frame = 0;
};

struct SheetLayout {
  struct Row {
    Direction direction;
    /// Frames in each move. A shorter one leaves its last cells clear, and one that is drawn mirrored has none.
    std::vector<int> lengths;
  };

  /// The side of a frame, which is square.
  int cell = 0;
  /// All have the same number of moves.
  std::vector<Row> rows;

  /// 0 if the direction has no row.
  int length(Direction direction, size_t move) const;
  /// The frames in the move's longest row.
  int width(size_t move) const;
  int first_column(size_t move) const;
  int columns() const { return rows.empty() ? 0 : first_column(rows.front().lengths.size()); }
  Size size() const { return {columns() * cell, static_cast<int>(rows.size()) * cell}; }
  /// The cells in use, in reading order. Every list of frames is in this order.
  std::vector<Pose> poses() const;
  Point corner(Pose pose) const;
  Digest digest() const;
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
