// The table holds everything that one bake of an atlas leaves for the next.
// `bake` loads it from the cache, and `watch` keeps it in memory.
//
// Each part is either updated row by row, or stored with the key of the data that it was made from.
// Every part of an empty table is out of date, so a cold bake runs the same code as any other.
#pragma once

#include "adjust/rows.hpp"
#include "atlas/manifest.hpp"
#include "cache/cache.hpp"
#include "project/tracked_reader.hpp"

namespace spritebake {

/// A part of a rule that its kind can describe independently of the other parts.
struct Unit {
  std::string address;
  std::string summary;
  InputList inputs;
};

struct UnitTable {
  /// A digest of the rule's file and of the images that the rule itself reads. Every unit depends on these.
  Digest rule;
  /// The search for units, stored as a Unit with no address, and the reader's `surroundings` at the
  /// time of that search.
  Unit survey;
  Digest surroundings;
  std::vector<Unit> units;
};

/// For each row of a list, the key of its recipe and the results of rendering that recipe.
struct Column {
  std::vector<Digest> keys;
  std::vector<Sprite> sprites;
};

struct ScaleTable {
  Column sprites;
  Column images;
  /// For each companion map, the part of it that is stored for each sprite.
  std::vector<Column> maps;
  Digest pins_key;
  Pins pins;
  Digest layout_key;
  Layout layout;
  Digest lists_key;
  ManifestLists lists;
};

struct Table {
  UnitTable units;
  Assembly assembly;
  std::vector<ScaleTable> scales;
};

/// Stores the table in the cache. Returns the digests of its parts, which go into the record.
std::vector<Digest> save_table(Cache& cache, const Table& table);
/// Returns an empty table unless the cache holds every part with exactly these digests.
Table load_table(Cache& cache, std::span<const Digest> parts);

}  // namespace spritebake
