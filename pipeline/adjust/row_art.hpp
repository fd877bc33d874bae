// Builds a row's recipe by applying the row's colour key, variant and scale to the recipe that its unit describes.
#pragma once

#include "adjust/rows.hpp"
#include "atlas/manifest.hpp"
#include "sources/rule.hpp"

namespace spritebake {

struct RowArt {
  Recipe recipe;
  /// Either empty, or one recipe of the sprite's size for each of the rule's maps.
  /// A null recipe stands for the map's fill colour.
  std::vector<Recipe> maps;

  Recipe map_or_fill(size_t index, Rgba fill) const {
    return index < maps.size() && maps[index] ? maps[index] : solid(recipe->size, fill);
  }
};

// In the next two functions, `items` holds the recipes of the row's unit.
// Both throw an Error if the result would exceed the size limits of an image.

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
/// Returns the row's settings with the borders, boxes and points converted to `scale`.
SharedSettings settings_at(const Row& row, double scale);
/// Returns the settings of a sprite of size `whole` after it has been cropped to `box`.
SharedSettings cropped_settings(SharedSettings settings, Size whole, const Rect& box, Trim trim);

/// Returns the manifest entry of a tileset. `suffix` is the scale's file name suffix.
Manifest::Tileset tileset_entry(const Row& tileset, std::span<const MapKind> maps, double scale, int extrude,
                                std::string_view suffix);

}  // namespace spritebake
