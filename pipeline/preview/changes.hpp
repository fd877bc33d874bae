// What a preview last showed of an atlas, kept so that the next can mark what has changed.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "publish/shipped.hpp"

namespace spritebake {

struct Snapshot {
  struct Seen {
    Digest look;
    /// Of its pivot, borders and content box.
    Digest settings;
  };

  /// Of all that the page was given. Absent if there was no earlier preview.
  std::optional<Digest> version;
  /// Of the same without the sprites' origins.
  Digest output;
  std::map<std::string, Seen> sprites;
  /// The digest of each one's frames and repeat count.
  std::map<std::string, Digest> animations;

  void add(const Manifest& manifest, size_t index, const Patch& pixels);
  void add_animations(const Manifest& manifest);
};

std::string write_snapshot(const Snapshot& snapshot);
/// Bytes that are none give one with no version.
Snapshot read_snapshot(std::string_view bytes);

/// Adds three members, which are empty for a first preview. "changes" says of sprites whether they were "added",
/// "repainted" or "adjusted", and "removed" lists those that are gone. "retimed" lists the animations
/// whose frames, timing or repeat count changed.
void write_changes(JsonWriter& json, const Snapshot& earlier, const Snapshot& now);

/// Calls `visit` with each sprite's index and trimmed, upright pixels. One page is in memory at a time.
void for_each_sprite(const ShippedAtlas& shipped, const Manifest& manifest,
                     const std::function<void(size_t, const Patch&)>& visit);

}  // namespace spritebake
