// All that one bake of an atlas leaves to the next. `bake` loads it from the cache, and `watch` keeps it in memory.
//
// Each part is either brought up to date row by row, or has the key of what it was made from. An empty table is out of
// date in every part, so a cold bake takes the same way as any other.
#pragma once

#include "adjust/rows.hpp"
#include "atlas/manifest.hpp"
#include "cache/cache.hpp"
#include "project/tracked_reader.hpp"

namespace spritebake {

/// What a kind can describe by itself.
struct Unit {
  std::string address;
  std::string summary;
  InputList inputs;
};

struct UnitTable {
  /// Of the rule's file and of the images that it reads, on which every unit depends.
  Digest rule;
  /// The search for the units, which has no address, and the reader's `surroundings` at that time.
  Unit survey;
  Digest surroundings;
  std::vector<Unit> units;
};

/// For each row of a list, its recipe's key and what rendering that showed.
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

/// Returns the digests of its parts, for the record.
std::vector<Digest> save_table(Cache& cache, const Table& table);
/// Empty unless the cache has these very parts.
Table load_table(Cache& cache, std::span<const Digest> parts);

}  // namespace spritebake
