// The render stage: finds the trim box and the pixel hash of each row in a delta.
// Packing needs these rather than the pixels.
#pragma once

#include <span>

#include "adjust/row_art.hpp"
#include "bake/describe.hpp"

namespace spritebake {

/// The rows whose recipes may have changed, by their indices.
struct Delta {
  std::vector<uint32_t> sprites;
  std::vector<uint32_t> images;
};

/// Stores the new assembly in the table, if there is one, and moves each row's known results to the row's new index.
/// Returns the rows whose recipes may have changed.
Delta update_rows(Table& table, std::optional<Assembly> assembly, const UnitDelta& units, size_t scales, size_t maps);

/// The recipes of an atlas's rows at one scale. Safe from any thread.
class ScaleArt {
 public:
  /// The rule, the assembly and the describer must outlive this object.
  ScaleArt(const Rule& rule, const Assembly& assembly, Describer& units, size_t scale_index)
      : rule_(rule), assembly_(assembly), units_(units), index_(scale_index) {}

  /// Returns the sprite's recipes, with the rule's `trim_threshold` and `clear_pixels` applied as a page stores them.
  RowArt sprite(size_t row) const;
  /// Null if the image is not written at this scale.
  Recipe image(size_t row) const;
  /// The part of a sprite's map that a page stores.
  Recipe map(const RowArt& sprite, size_t index, const Rect& stored) const;
  const std::string& origin(const Row& row) const { return units_.items(row.source.unit)[row.source.item].origin; }

  /// The first scale has every loose image, and the others only the tilesets.
  bool has_image(size_t row) const { return index_ == 0 || assembly_.images[row].source.is_tileset(); }
  const Rule& rule() const { return rule_; }
  const Assembly& assembly() const { return assembly_; }
  std::span<const MapKind> maps() const { return units_.maps(); }
  size_t index() const { return index_; }
  double scale() const { return rule_.atlas.scales[index_].factor; }

 private:
  const Rule& rule_;
  const Assembly& assembly_;
  Describer& units_;
  size_t index_;
};

/// The recipes of a delta, in its order.
struct DeltaArt {
  std::vector<RowArt> sprites;
  std::vector<Recipe> images;
};

/// Builds the recipes of a delta, and reports sprites that exceed a limit or fit on no page. A sprite is rendered for
/// this check only if its untrimmed size is too large and neither its source nor the cache gives the answer.
DeltaArt art_of_delta(const ScaleArt& art, const Delta& delta, Workspace& work, Diagnostics& diagnostics);

struct Rendered {
  /// The row index and the recipe of each sprite whose recipe had no result on record.
  std::vector<std::pair<uint32_t, Recipe>> sprites;
  /// How many recipes an interrupted bake had left pending.
  size_t resumed = 0;
};

/// Updates the scale's columns for the rows in the delta. Only recipes with no result on record are rendered.
Rendered measure(const ScaleArt& art, const Delta& delta, const DeltaArt& recipes, ScaleTable& table, Workspace& work);

/// Runs the jobs that have no cached result, and reports the notes of every job.
void run_jobs(std::span<const WatchedJob> jobs, Workspace& work, Diagnostics& diagnostics);

}  // namespace spritebake
