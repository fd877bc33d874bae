// Finds the standing frames and the walks in the folder of a body or an NPC, in our own layout or in that of a
// PixelLab export:
//
//     [<state>/]rotations/<direction>.png
//     walk4/<direction>/<frame>
//     [<state>/]animations/[<state>/]<name with "walk" in it>/<direction>/<frame>
//
// A frame is called frame_7.png, frame_007.png or 7.png, counting from 0.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "extraction/sheet.hpp"
#include "project/sources.hpp"

namespace spritebake::characters {

using namespace extraction;

struct FigureFolder {
  SourcePath rotations;
  /// For each direction. One that has no walk names where it should be.
  std::array<SourcePath, directions.size()> walk_folders;
  /// For each direction, the frames' file names by number. There may be gaps.
  std::array<std::map<int, std::string>, directions.size()> walk_frames;

  /// Up to the highest number, so that a gap is a missing frame and not a shorter walk.
  int walk_length(Direction direction) const;
  /// The pose's file, or where it should be.
  SourcePath file_of(Pose pose) const;
};

/// "frame_7.png".
std::string frame_name(int number);
/// The frames in `folder` by number. Reports two files with one number.
std::map<int, std::string> numbered_frames(const SourcePath& folder, Sources& sources);
/// Empty if `folder` is none.
std::vector<std::string> folders_in(const SourcePath& folder, Sources& sources);

/// Whether there are standing frames in `folder`, or in a state folder in it.
bool holds_figure(const SourcePath& folder, Sources& sources);
/// Reports each direction that has no walk, and notes art for directions that are not read. Throws an Error if there is
/// no figure, or no telling which is meant.
FigureFolder find_figure(const SourcePath& folder, Sources& sources);

}  // namespace spritebake::characters
