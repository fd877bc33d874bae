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
  /// The colour swap that makes the colour key transparent, or null if the entry has no colour key.
  SharedSwaps color_key;
};

/// A recoloured copy of every sprite, named NAME@VARIANT. The swaps come first, then the tint, and then the effects.
struct Variant {
  std::string name;
  Position where;
  /// Null if the variant swaps no colours.
  SharedSwaps swaps;
  Rgba tint = white_pixel;
  Effects effects;
};

/// A parsed rule, which never changes once it is read.
/// Patterns remember what they matched, so code that matches them must work on a copy.
struct Rule {
  std::string name;
  /// The whole file. Its top-level keys have been checked against the kind's.
  const Json& json;
  const Kind& kind;
  AtlasSettings atlas;
  /// The entries of `export`, by their formats. Only "template" may come more than once.
  std::multimap<std::string_view, const Json*> exports;
  std::vector<Override> settings;
  /// A kind may match these patterns against its files. It then reports those that matched in `Description::excluded`.
  std::optional<Patterns> exclude;
  std::vector<Variant> variants;
  /// Holds the variants in place of `variants` if the rule leaves the recolouring to the game.
  std::vector<Variant> unbaked_variants;
  /// The paths of the images that the variants take their colours from. These images are not sprites.
  std::set<std::string> palette_files;
  /// The palette files that have a colour profile, in the form that `Sources::unusual_colors` returns.
  std::map<std::string, std::set<std::string>> unusual_colors;
  bool warns_of_color_profiles = true;
  /// For `pack`, the parent of the art folder, as the user typed it.
  /// It tells apart two atlases that have the same name.
  std::string home;

  /// How many sprites each one that the kind describes will become.
  uint64_t copies() const { return 1 + variants.size(); }
  bool exports_to(std::string_view format) const { return exports.contains(format); }
};

/// Reads "#RRGGBB" or "#RRGGBBAA". Throws an Error at the value for anything else.
Rgba read_color(const Json& value);

/// Reads the keys "outline" and "shadow" of an object.
Effects read_effects(const Json& object, const AtlasSettings& atlas, Diagnostics& diagnostics);
/// Reads a frame's duration in milliseconds.
int read_frame_ms(const Json& value);

}  // namespace spritebake
