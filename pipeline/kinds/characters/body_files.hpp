// Loads and checks the frames of a body or an NPC. Besides what figure_folder.hpp finds, the folder may hold:
//
//     items/<id>/rotations/...     a body's items: an edit of each of its frames, laid out as the body is
//     items/<id>/animations/...
//     items/<id>/frame_<N>.png     or, for standing and walking in three directions, numbered along the rows of a sheet
//     <frame>.override.png         beside a frame of a body or an item, an artist's corrections
//     portrait.png                 an NPC's portrait
#pragma once

#include <string>
#include <vector>

#include "extraction/sheet.hpp"
#include "kinds/characters/wardrobe.hpp"
#include "sources/sources.hpp"

namespace spritebake::characters {

/// One recipe for each pose of the body's layout. The list is empty if any frame is missing or has the wrong size.
using Frames = std::vector<Recipe>;

struct FrameFiles {
  SourcePath folder;
  /// For each pose, the path of its file. The file may be missing.
  std::vector<SourcePath> frame_files;
  Frames frames;
  /// The override image of each frame, or null for a frame that has none.
  std::vector<Recipe> overrides;
};

struct ItemFiles : FrameFiles {
  std::string id;
};

struct FigureFiles : FrameFiles {
  std::string name;
  SheetLayout layout;
};

struct BodyFiles : FigureFiles {
  /// Sorted by id. An item is left out if it has a prompt and `generate` has yet to make its frames.
  std::vector<ItemFiles> items;
};

struct NpcFiles : FigureFiles {
  /// Null if the NPC has no portrait.
  Recipe portrait;
};

constexpr std::string_view portrait_file = "portrait.png";

/// Returns the path of the override file for `frame`. The file need not exist.
SourcePath override_file(const SourcePath& frame);

/// Both functions report each frame that is missing, surplus or of the wrong size. They pass on the errors that
/// `find_figure` throws.
BodyFiles read_body(const SourcePath& source, const std::string& name, const Wardrobe& wardrobe, Sources& sources);
NpcFiles read_npc(const SourcePath& source, const std::string& name, const Motion& motion, Sources& sources);

/// Reads a body without its items.
FigureFiles read_bare_body(const SourcePath& source, const std::string& name, const Motion& motion, Sources& sources);
/// For each of the body's poses, returns the path of its edit in an item's folder. The file may be missing.
std::vector<SourcePath> item_frame_files(const SourcePath& folder, const FigureFiles& body, const Motion& motion,
                                         Sources& sources);

// Matches the folders in the rule's source with the bodies, items and NPCs that the rule names.

/// Each list is sorted by name.
struct Cast {
  std::vector<BodyFiles> bodies;
  std::vector<NpcFiles> npcs;
};

/// `source` is the value of the rule's "source". A body, item or NPC that the rule names but that has no frames is left
/// out. That is a warning if it has a prompt to generate it from, and an error otherwise.
Cast read_cast(const Json& source, const Wardrobe& wardrobe, Sources& sources);

}  // namespace spritebake::characters
