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
  /// The folder of the frames. It may be missing.
  SourcePath folder;
  /// The file names by frame number. The numbers may have gaps.
  std::map<int, std::string> frames;

  /// The length runs up to the highest frame number, so that a gap counts as a missing frame and not as a shorter move.
  int length() const { return frames.empty() ? 0 : frames.rbegin()->first + 1; }
  /// Returns the path of the frame's file, or the expected path if the frame is missing.
  SourcePath file(int frame) const;
};

struct FigureFolder {
  /// The strips that the rule's directions need, to be drawn as they are or mirrored. A missing strip has no frames.
  std::vector<Strip> strips;
  /// The missing strips of moves. A direction that has a standing frame is listed even if the opposite side could be
  /// mirrored in its place.
  std::vector<Strip> gaps;

  /// Returns the strip that holds the pose. `strips` must have one.
  const Strip& strip_of(Pose pose) const;
  /// Returns the sheet layout for these strips. Its cell size is not set.
  SheetLayout layout(const Motion& motion) const;
};

/// Returns a name such as "frame_7.png".
std::string frame_name(int number);
/// Returns the frame number in a file's name, or nothing if the file is not a frame.
std::optional<int> number_of_frame(std::string_view name);
/// Returns the names of the frame files in `folder`, by number. Reports an error if two files have the same number.
std::map<int, std::string> numbered_frames(const SourcePath& folder, Sources& sources);
/// Returns the names of the subfolders. The list is empty if `folder` is not a folder.
std::vector<std::string> folders_in(const SourcePath& folder, Sources& sources);

/// Whether there are standing frames in `folder`, or in a state folder in it.
bool holds_figure(const SourcePath& folder, Sources& sources);
/// Finds a figure's strips, and adds a note about art for directions that are not read. Throws an Error if the folder
/// holds no figure, or if several states or animations could be meant.
FigureFolder find_figure(const SourcePath& folder, const Motion& motion, Sources& sources);

}  // namespace spritebake::characters
