// Where each pose lies on a sheet. A sheet is a grid of blocks, one for each group, and a block has a cell for each
// pose.
#pragma once

#include <string_view>
#include <vector>

#include "engine/sources.hpp"

namespace spritebake::pelts {

struct Pose {
  std::string_view name;
  /// Its column and row within a block.
  Point cell;
};

struct SheetLayout {
  /// In pixels.
  Size cell;
  /// In cells.
  Size block;
  /// Without the holes, and each name once.
  std::vector<Pose> poses;
};

/// From dicts/pose_sprite_data.json and the width of lineart.png. Throws an Error if either is unusable.
SheetLayout read_layout(const SourcePath& source, Sources& sources);

}  // namespace spritebake::pelts
