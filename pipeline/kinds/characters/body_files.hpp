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

/// One recipe for each pose of the body's layout, or none if any frame is missing or unfit.
using Frames = std::vector<Recipe>;

struct FrameFiles {
  SourcePath folder;
  /// For each pose, its file or where that should be.
  std::vector<SourcePath> frame_files;
  Frames frames;
  /// For each of `frames`; null where there is none.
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
  /// Sorted by id. An item that has a prompt, and frames that `generate` is still to make, is left out.
  std::vector<ItemFiles> items;
};

struct NpcFiles : FigureFiles {
  /// Null if there is none.
  Recipe portrait;
};

constexpr std::string_view portrait_file = "portrait.png";

/// Where the corrections to `frame` are, if it has any.
SourcePath override_file(const SourcePath& frame);

/// Both report each frame that is missing, surplus or of the wrong size, and throw what `find_figure` throws.
BodyFiles read_body(const SourcePath& source, const std::string& name, const Wardrobe& wardrobe, Sources& sources);
NpcFiles read_npc(const SourcePath& source, const std::string& name, const Motion& motion, Sources& sources);

/// The body without its items.
FigureFiles read_bare_body(const SourcePath& source, const std::string& name, const Motion& motion, Sources& sources);
/// For each of the body's poses, the file in an item's folder that holds its edit, or where that should be.
std::vector<SourcePath> item_frame_files(const SourcePath& folder, const FigureFiles& body, const Motion& motion,
                                         Sources& sources);

// Matches the folders in the rule's source with the bodies, items and NPCs that the rule names.

/// Each list is sorted by name.
struct Cast {
  std::vector<BodyFiles> bodies;
  std::vector<NpcFiles> npcs;
};

/// `source` is the rule's value. What the rule names and has no frames is left out: with a warning if it has a prompt
/// from which to generate it, and otherwise with an error.
Cast read_cast(const Json& source, const Wardrobe& wardrobe, Sources& sources);

}  // namespace spritebake::characters
