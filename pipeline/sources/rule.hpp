// A rule file: the keys that every kind shares, and readers for the values that kinds have in common.
#pragma once

#include <map>
#include <set>
#include <string>

#include "atlas/settings.hpp"
#include "base/json.hpp"
#include "sources/kind.hpp"
#include "sources/patterns.hpp"
#include "sources/sources.hpp"

namespace spritebake {

/// An entry of `settings`.
struct Override {
  Patterns match;
  const Json* entry;
  SpriteSettings settings;
  std::optional<int> frame_ms;
  std::optional<int> repeat;
  /// Makes the colour key clear. Null if there is none.
  SharedSwaps color_key;
};

/// A recoloured copy of every sprite, named NAME@VARIANT. The swaps come first, then the tint, and then the effects.
struct Variant {
  std::string name;
  Position where;
  /// Null for none.
  SharedSwaps swaps;
  Rgba tint = white_pixel;
  Effects effects;
};

/// It does not change once it is read. Patterns remember what they matched, so whoever tries some makes a copy.
struct Rule {
  std::string name;
  /// The whole file. Its top-level keys have been checked against the kind's.
  const Json& json;
  const Kind& kind;
  AtlasSettings atlas;
  /// The entries of `export`, by their formats. Only "template" may come more than once.
  std::multimap<std::string_view, const Json*> exports;
  std::vector<Override> settings;
  /// A kind may try it on its files, and then says in `Description::excluded` what matched.
  std::optional<Patterns> exclude;
  std::vector<Variant> variants;
  /// In place of those, if the rule leaves the recolouring to the game.
  std::vector<Variant> unbaked_variants;
  /// The paths of the images that the variants read for their colours, which are no art.
  std::set<std::string> palette_files;
  /// Those of them that have a colour profile, as `Sources::unusual_colors` gives them.
  std::map<std::string, std::set<std::string>> unusual_colors;
  bool warns_of_color_profiles = true;
  /// For `pack`, the folder above the art as it was typed, which tells two packs of one name apart.
  std::string home;

  /// How many sprites each one that the kind describes will become.
  uint64_t copies() const { return 1 + variants.size(); }
  bool exports_to(std::string_view format) const { return exports.contains(format); }
};

/// "#RRGGBB" or "#RRGGBBAA"; anything else is an Error at the value.
Rgba read_color(const Json& value);

/// The keys "outline" and "shadow" of an object.
Effects read_effects(const Json& object, const AtlasSettings& atlas, Diagnostics& diagnostics);
/// How long a frame lasts.
int read_frame_ms(const Json& value);

}  // namespace spritebake
