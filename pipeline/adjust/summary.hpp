// A unit's summary is its description without the recipes, serialised to bytes that the cache keeps.
//
// The adjust stage reads only summaries, so it need not run again while they stay the same.
// When it does run, no unit has to be described again for it.
#pragma once

#include <map>
#include <set>

#include "adjust/rows.hpp"
#include "sources/rule.hpp"

namespace spritebake {

/// `sources` is the object that the description was made with. Its diagnostics become part of the summary.
std::string summarise_unit(const Description& description, Sources& sources);

/// Returns a unit's recipes in the order that `RowSource::item` counts them: the sprites, then the loose images, then
/// the tilesets' cells.
std::vector<NamedRecipe> items_of(Description description);

struct UnitCounts {
  uint32_t sprites = 0;
  uint32_t frames = 0;
};

UnitCounts counts_of(std::string_view summary);

/// A row during the adjust stage. Its string views point into its unit's summary.
struct DraftRow : Row {
  /// The file that messages about this row should name.
  std::string_view origin;
  /// The path of the row's file as the rule's patterns see it. Empty if patterns may not match the row by its path.
  std::string_view file_path;
  /// The name of the sprite that this one mirrors, or empty.
  std::string_view mirror_of;
};

/// The rows of all units, before and while the rule's keys are applied.
struct Draft {
  std::vector<DraftRow> sprites;
  std::vector<DraftRow> images;
  std::vector<DraftRow> tilesets;
  Animations animations;
  Repeats repeats;
  /// The rule's keys for sprites do not apply to glyphs, so the glyphs are added to `sprites` last.
  std::vector<DraftRow> glyphs;
  std::vector<Font> fonts;
  std::string remedy_for_blanks;
  std::vector<NumberedSprite> numbered;
  std::vector<std::string_view> memos;
  /// A copy of the rule's `exclude` patterns. It also records which patterns have already excluded a file.
  std::optional<Patterns> exclude;
  /// The files that an image viewer would show in other colours than a game does, grouped by the cause.
  std::map<std::string_view, std::set<std::string_view>> unusual_colors;

  /// Maps an old name to its new name, or to nothing if it was excluded.
  /// Names are tracked only for a kind that writes a manifest section.
  using NewNames = std::map<std::string, std::optional<std::string>>;
  bool tracks_names = false;
  NewNames new_sprite_names;
  NewNames new_animation_names;
};

/// Adds the summary's rows to the draft, and its diagnostics to `diagnostics`.
void add_unit(std::string_view summary, uint32_t unit, Draft& draft, Diagnostics& diagnostics);

}  // namespace spritebake
