// The render stage: finds the trim box and the pixel hash of each row of a delta, which is all that packing needs.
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

/// Gives the table its new assembly, if there is one, and moves what is known of each row to its new index.
Delta update_rows(Table& table, std::optional<Assembly> assembly, const UnitDelta& units, size_t scales, size_t maps);

/// The recipes of an atlas's rows at one scale. Safe from any thread.
class ScaleArt {
 public:
  /// All of these outlive it.
  ScaleArt(const Rule& rule, const Assembly& assembly, Describer& units, size_t scale_index)
      : rule_(rule), assembly_(assembly), units_(units), index_(scale_index) {}

  /// As a page stores it.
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

/// Reports what is past a limit or fits no page. A sprite is rendered for that only if its untrimmed size is too large,
/// and neither its source nor the cache can tell.
DeltaArt art_of_delta(const ScaleArt& art, const Delta& delta, Workspace& work, Diagnostics& diagnostics);

struct Rendered {
  /// The sprites for which no result of the same recipe was on record, by their rows.
  std::vector<std::pair<uint32_t, Recipe>> sprites;
  /// How many recipes an interrupted bake had left pending.
  size_t resumed = 0;
};

/// Brings the delta's rows of the scale's columns up to date. Only recipes with no result on record are rendered.
Rendered measure(const ScaleArt& art, const Delta& delta, const DeltaArt& recipes, ScaleTable& table, Workspace& work);

/// Runs the jobs that are not on record, and reports the notes of all.
void run_jobs(std::span<const WatchedJob> jobs, Workspace& work, Diagnostics& diagnostics);

}  // namespace spritebake
