// A unit's summary: all that its description says but the recipes, as bytes that the cache keeps.
//
// The adjust stage reads only summaries. So it need not run again while they stay the same, and when it must, no unit
// has to be described for it.
#pragma once

#include <map>
#include <set>

#include "adjust/rows.hpp"
#include "sources/rule.hpp"

namespace spritebake {

/// `sources` is what the description was made with, and has its diagnostics.
std::string summarise_unit(const Description& description, Sources& sources);

/// The recipes that a summary numbers: those of the sprites, then of the loose images, then of the tilesets' cells.
std::vector<NamedRecipe> items_of(Description description);

struct UnitCounts {
  uint32_t sprites = 0;
  uint32_t frames = 0;
};

UnitCounts counts_of(std::string_view summary);

/// A row while it is adjusted. Its views point into its unit's summary.
struct DraftRow : Row {
  /// The file that messages about it should name.
  std::string_view origin;
  /// The path of its file as the rule's patterns see it, if they may match it by that.
  std::string_view file_path;
  /// The sprite whose mirror image it is, or empty.
  std::string_view mirror_of;
};

/// The rows of all units, before and while the rule's keys are applied.
struct Draft {
  std::vector<DraftRow> sprites;
  std::vector<DraftRow> images;
  std::vector<DraftRow> tilesets;
  Animations animations;
  Repeats repeats;
  /// The rule's keys for sprites do not apply to glyphs, so those join the sprites last.
  std::vector<DraftRow> glyphs;
  std::vector<Font> fonts;
  std::string remedy_for_blanks;
  std::vector<NumberedSprite> numbered;
  std::vector<std::string_view> memos;
  /// A copy of the rule's, which knows the patterns that left out a file.
  std::optional<Patterns> exclude;
  /// The files that a viewer would show otherwise, by the cause.
  std::map<std::string_view, std::set<std::string_view>> unusual_colors;

  /// What became of the names that changed or went. They are kept only for a kind that has a section.
  using NewNames = std::map<std::string, std::optional<std::string>>;
  bool tracks_names = false;
  NewNames new_sprite_names;
  NewNames new_animation_names;
};

/// Adds the summary's rows to the draft, and its diagnostics to `diagnostics`.
void add_unit(std::string_view summary, uint32_t unit, Draft& draft, Diagnostics& diagnostics);

}  // namespace spritebake
