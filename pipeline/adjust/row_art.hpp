// Makes a row's recipe from its unit's, with its colour key, its variant and its scale.
#pragma once

#include "adjust/rows.hpp"
#include "atlas/manifest.hpp"
#include "sources/rule.hpp"

namespace spritebake {

struct RowArt {
  Recipe recipe;
  /// Empty, or one for each of the rule's maps, of the sprite's size. Null stands for the map's fill.
  std::vector<Recipe> maps;

  Recipe map_or_fill(size_t index, Rgba fill) const {
    return index < maps.size() && maps[index] ? maps[index] : solid(recipe->size, fill);
  }
};

// `items` are those of the row's unit. Both throw an Error for what would be past the limits of an image.

RowArt sprite_art(const Row& row, std::span<const NamedRecipe> items, const Rule& rule, std::span<const MapKind> maps,
                  double scale);
/// A tileset is scaled, and any other loose image is not.
Recipe image_recipe(const Row& row, std::span<const NamedRecipe> items, const Rule& rule, std::span<const MapKind> maps,
                    double scale);

Trim trim_of(const Row& row, const AtlasSettings& settings);
inline bool is_trimmed(const Row& row, const AtlasSettings& settings) { return trim_of(row, settings) != Trim::off; }
inline bool is_cropped(const Row& row, const AtlasSettings& settings) { return trim_of(row, settings) >= Trim::crop; }
/// The part of a sprite that a page holds.
Rect stored_box(const PatchFacts& facts, const Row& row, const AtlasSettings& settings);
/// Puts the rule's `trim_threshold` and `clear_pixels` into a sprite's recipe.
Recipe as_stored(Recipe recipe, const Row& row, const AtlasSettings& settings);

/// Grows the row by the margins of the effects. Its pivot, borders, boxes and points stay on their pixels.
void make_room_for(const Effects& effects, Row& row);
/// With its borders, boxes and points at that scale.
SharedSettings settings_at(const Row& row, double scale);
/// The settings of a sprite of the size `whole`, once `box` is all of it.
SharedSettings cropped_settings(SharedSettings settings, Size whole, const Rect& box, Trim trim);

/// `suffix` is the scale's.
Manifest::Tileset tileset_entry(const Row& tileset, std::span<const MapKind> maps, double scale, int extrude,
                                std::string_view suffix);

}  // namespace spritebake
