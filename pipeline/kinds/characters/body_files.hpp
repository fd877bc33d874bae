// Loads and checks the frames of a body or an NPC. Besides what figure_folder.hpp finds, the folder may hold:
//
//     items/<id>/frame_<N>.png     a body's items: an edit of each frame, numbered by its cell on the sheet
//     <frame>.override.png         beside a frame of a body or an item, an artist's corrections
//     portrait.png                 an NPC's portrait
#pragma once

#include <string>
#include <vector>

#include "extraction/sheet.hpp"
#include "kinds/characters/wardrobe.hpp"
#include "project/sources.hpp"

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
  /// Sorted by id. An item with a prompt and an empty folder is left out.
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
NpcFiles read_npc(const SourcePath& source, const std::string& name, Sources& sources);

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
