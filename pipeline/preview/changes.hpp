// What a preview last showed of an atlas, kept so that the next can mark what has changed.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/progress.hpp"
#include "project/project.hpp"
#include "publish/shipped.hpp"

namespace spritebake {

struct Snapshot {
  struct Seen {
    Digest look;
    Digest place;
  };

  /// Absent if there was no earlier preview.
  std::optional<Digest> version;
  std::map<std::string, Seen> sprites;

  void add(const Manifest& manifest, size_t index, const Patch& pixels);
};

std::string write_snapshot(const Snapshot& snapshot);
/// Bytes that are none give one with no version.
Snapshot read_snapshot(std::string_view bytes);

/// Writes an object from each sprite that differs to "added", "repainted" or "moved". It is empty for a first preview.
void write_changes(JsonWriter& json, const Snapshot& earlier, const Snapshot& now);

/// Calls `visit` with each sprite's index and trimmed, upright pixels. One page is in memory at a time.
void for_each_sprite(const ShippedAtlas& shipped, const Manifest& manifest,
                     const std::function<void(size_t, const Patch&)>& visit);

// What the output folder does not say about an atlas: where its sprites come from.

struct Origins {
  std::string kind;
  /// For each sprite, a list of its source files or, where those are many, of their folders.
  std::vector<std::pair<std::string, std::vector<std::string>>> sources;
  std::vector<std::string> loose_images;
};

/// Describes the atlas again, from the cache's facts. If the sources have broken since the bake, it gives what it can.
Origins find_origins(const Project& project, const std::string& name, Progress& progress);

}  // namespace spritebake
