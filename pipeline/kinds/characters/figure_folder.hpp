// Finds the standing frames and the moves in the folder of a body or an NPC, in our own layout or in that of a
// PixelLab export:
//
//     [<state>/]rotations/<direction>.png
//     walk4/<direction>/<frame>
//     [<state>/]animations/[<state>/]<name like the move's>/<direction>/<frame>
//
// A frame is called frame_7.png, frame_007.png or 7.png, counting from 0.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kinds/characters/motion.hpp"
#include "sources/sources.hpp"

namespace spritebake::characters {

/// The files of one move in one direction.
struct Strip {
  Direction direction = Direction::south;
  size_t move = 0;
  /// Where they are, or should be.
  SourcePath folder;
  /// Their names by number. There may be gaps.
  std::map<int, std::string> frames;

  /// Up to the highest number, so that a gap is a missing frame and not a shorter move.
  int length() const { return frames.empty() ? 0 : frames.rbegin()->first + 1; }
  /// The frame's file, or where it should be.
  SourcePath file(int frame) const;
};

struct FigureFolder {
  /// Those that the rule's directions show, as they are or mirrored. One that is missing has no frames.
  std::vector<Strip> strips;
  /// The moves that lack a direction in which the figure stands, even if a mirror makes up for it.
  std::vector<Strip> gaps;

  /// It is one of `strips`.
  const Strip& strip_of(Pose pose) const;
  /// With no cell size yet.
  SheetLayout layout(const Motion& motion) const;
};

/// "frame_7.png".
std::string frame_name(int number);
/// Absent for a file that is no frame.
std::optional<int> number_of_frame(std::string_view name);
/// The frames in `folder` by number. Reports two files with one number.
std::map<int, std::string> numbered_frames(const SourcePath& folder, Sources& sources);
/// Empty if `folder` is none.
std::vector<std::string> folders_in(const SourcePath& folder, Sources& sources);

/// Whether there are standing frames in `folder`, or in a state folder in it.
bool holds_figure(const SourcePath& folder, Sources& sources);
/// Notes art for directions that are not read. Throws an Error if there is no figure, or no telling which is meant.
FigureFolder find_figure(const SourcePath& folder, const Motion& motion, Sources& sources);

}  // namespace spritebake::characters
