// What a preview last showed of an atlas, kept so that the next can mark what has changed.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "atlas/manifest.hpp"
#include "base/json_writer.hpp"

namespace spritebake {

/// It is written after every repaint, so it holds no sprite's name. Those are in a roster, which is a file of its own.
struct Snapshot {
  /// A digest of all that the page was given.
  Digest version;
  /// The same, without the sprites' origins.
  Digest output;
  /// The key of the contact sheet that is in the folder.
  Digest sheet;
  std::string roster_file;
  /// The scripts that the atlas's own script names.
  std::vector<std::string> parts;
  /// For each sprite, in the roster's order.
  std::vector<uint64_t> fingerprints;
  /// A digest of each tileset's images, by its name.
  std::map<std::string, Digest> tilesets;
};

std::string write_snapshot(const Snapshot& snapshot);
/// Nothing if the bytes are no snapshot.
std::optional<Snapshot> read_snapshot(std::string_view bytes);

/// The value for `Snapshot::tilesets`.
std::map<std::string, Digest> tileset_digests(const Manifest& manifest);

/// The names of the sprites and animations, each with a digest of its settings or its frames.
std::string write_roster(const Manifest& manifest);

enum class Change : uint8_t { added, repainted, adjusted, removed };

struct Changes {
  std::map<std::string, Change> sprites;
  std::map<std::string, Change> tilesets;
  /// The animations whose frames, timing or repeat count changed.
  std::set<std::string> retimed;
  /// For a sprite that was removed, one that was added with the same pixels.
  std::map<std::string, std::string> renamed;

  /// Makes these the changes of two bakes together.
  void add_later(const Changes& later);
};

/// For two snapshots that have one roster, which is the manifest's.
Changes find_repaints(const Snapshot& earlier, const Snapshot& now, const Manifest& manifest);

/// Finds none if the earlier roster is missing or damaged.
Changes find_changes(const Snapshot& earlier, std::string_view earlier_roster, const Snapshot& now,
                     const Manifest& manifest);

/// Adds the members "changes", "removed", "retimed", "renamed" and "changed_tilesets".
void write_changes(JsonWriter& json, const Changes& changes);

}  // namespace spritebake
