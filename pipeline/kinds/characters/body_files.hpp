// Finds and checks the frames in a body's folder:
//
//     rotations/<direction>.png           the standing frames
//     walk4/<direction>/frame_<N>.png     the walk, of any length
//     items/<id>/frame_<N>.png            an edit of each of those, numbered by its cell on the sheet
#pragma once

#include <string>
#include <vector>

#include "engine/sources.hpp"
#include "kinds/characters/sheet.hpp"

namespace spritebake::characters {

/// One recipe for each pose of the body's layout, or none if any frame is missing or unfit.
using Frames = std::vector<Recipe>;

struct ItemFiles {
  std::string id;
  SourcePath folder;
  Frames frames;
};

struct BodyFiles {
  std::string name;
  SourcePath folder;
  SheetLayout layout;
  Frames frames;
  /// Sorted by id.
  std::vector<ItemFiles> items;
};

/// Every folder in `source`, sorted by name. Reports each frame that is missing, surplus or of the wrong size.
std::vector<BodyFiles> read_bodies(const SourcePath& source, Sources& sources);

}  // namespace spritebake::characters
