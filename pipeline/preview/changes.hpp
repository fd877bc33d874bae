// Records what a preview last showed of an atlas, so that the next preview can mark what has changed.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "atlas/manifest.hpp"
#include "base/json_writer.hpp"

namespace spritebake {

/// The state of an atlas in the preview. It is rewritten after every repaint, so it leaves out the sprites' names.
/// Those are in a separate file, the roster.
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
  /// Each sprite's fingerprint, in the roster's order.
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
  /// Maps a removed sprite to an added sprite that has the same pixels.
  std::map<std::string, std::string> renamed;

  /// Merges in the changes of a later bake.
  void add_later(const Changes& later);
};

/// Finds the changes between two snapshots that share the manifest's roster, so that only pixels can differ.
Changes find_repaints(const Snapshot& earlier, const Snapshot& now, const Manifest& manifest);

/// Finds the changes between snapshots with different rosters. Finds none if the earlier roster is missing or damaged.
Changes find_changes(const Snapshot& earlier, std::string_view earlier_roster, const Snapshot& now,
                     const Manifest& manifest);

/// Adds the members "changes", "removed", "retimed", "renamed" and "changed_tilesets".
void write_changes(JsonWriter& json, const Changes& changes);

}  // namespace spritebake
