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

}  // namespace spritebake
