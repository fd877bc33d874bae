// What a preview last showed of an atlas, kept so that the next can mark what has changed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "atlas/manifest.hpp"
#include "base/json_writer.hpp"

namespace spritebake {

/// It is written after every repaint, so it holds no sprite's name. Those are in a roster, which is a file of its own.
struct Snapshot {
  /// Of all that the page was given.
  Digest version;
  /// Of the same without the sprites' origins.
  Digest output;
  /// The key of the contact sheet that is in the folder.
  Digest sheet;
  std::string roster_file;
  /// The scripts that the atlas's own script names.
  std::vector<std::string> parts;
  /// For each sprite, in the roster's order.
  std::vector<uint64_t> fingerprints;
};

std::string write_snapshot(const Snapshot& snapshot);
/// Nothing if the bytes are no snapshot.
std::optional<Snapshot> read_snapshot(std::string_view bytes);

/// The names of the sprites and animations, each with a digest of its settings or its frames.
std::string write_roster(const Manifest& manifest);

/// Each list is sorted. The names point into the manifest and the earlier roster.
struct Changes {
  /// Says of sprites whether they were "added", "repainted" or "adjusted".
  std::vector<std::pair<std::string_view, std::string_view>> sprites;
  std::vector<std::string_view> removed;
  /// The animations whose frames, timing or repeat count changed.
  std::vector<std::string_view> retimed;
};

/// For two snapshots that have one roster, which is the manifest's.
Changes find_repaints(const Snapshot& earlier, const Snapshot& now, const Manifest& manifest);
/// Finds none if the earlier roster is missing or damaged.
Changes find_changes(const Snapshot& earlier, std::string_view earlier_roster, const Snapshot& now,
                     const Manifest& manifest);

/// Adds the members "changes", "removed" and "retimed".
void write_changes(JsonWriter& json, const Changes& changes);

}  // namespace spritebake
