// What an atlas knows of its sprites besides their pixels: settings, animations and measurements.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "atlas/marks.hpp"
#include "atlas/shape.hpp"
#include "image/effects.hpp"

namespace spritebake {

// What a rule can say about single sprites.

/// A pivot, as fractions of the untrimmed size, measured from the top left corner.
struct Pivot {
  double x = 0;
  double y = 0;

  bool operator==(const Pivot&) const = default;
};

/// How a sprite's transparent edges are trimmed. `crop` and `crop_flush` also make the trimmed box the sprite's size.
/// With `crop` the pivot stays on the same pixel, and with `crop_flush` it is a fraction of the trimmed box.
enum class Trim : uint8_t { off, on, crop, crop_flush };

struct SpriteSettings {
  std::optional<Trim> trim;
  std::optional<Pivot> pivot;
  /// The fixed margins of a nine-slice. Engines cannot stretch what is not stored, so such a sprite is not trimmed.
  std::optional<Borders> borders;
  /// The margins around a nine-slice's content, such as a button's label.
  std::optional<Borders> content;
  /// The sprite's own scale factor, which multiplies each of the atlas's scales.
  std::optional<double> scale;
  /// Whether the sprite goes on a lossless page even though the atlas's other pages are lossy.
  std::optional<bool> lossless;
  Effects effects;
  /// A glyph is packed like a sprite, but is never turned, and the manifest lists it under its font.
  bool is_glyph = false;
  /// The most vertices that the sprite's mesh may have.
  std::optional<int> vertices;
  Marks marks;

  bool operator==(const SpriteSettings&) const = default;
};

/// Null if the sprite has no settings of its own.
using SharedSettings = std::shared_ptr<const SpriteSettings>;

constexpr int default_frame_ms = 100;

struct Frame {
  std::string sprite;
  int ms = default_frame_ms;
  /// The offset from the sprite's usual position at which this frame draws it.
  int dx = 0;
  int dy = 0;

  bool operator==(const Frame&) const = default;
};

using Animations = std::map<std::string, std::vector<Frame>>;

/// The number of times that each animation plays, by name. An animation that loops for ever has no entry.
using Repeats = std::map<std::string, int>;

/// Returns how many times an animation plays, or 0 if it loops for ever.
inline int repeat_of(const Repeats& repeats, const std::string& animation) {
  const auto found = repeats.find(animation);
  return found == repeats.end() ? 0 : found->second;
}

/// The suffix of a lossless sprite's `section`. Any other sprite's section is empty or ends with a slash.
constexpr std::string_view lossless_section = "lossless";

/// A sprite as the layout sees it.
struct Sprite {
  std::string name;
  PatchFacts facts;
  /// The part of the sprite that a page holds: its visible box, or all of it if it is not trimmed.
  Rect stored;
  bool may_turn = false;
  /// A digest of the pixels of the sprite's companion maps.
  Digest maps;
  /// Only sprites of one section share a page.
  std::string section;
  /// Null if the atlas has no meshes, or nothing of the sprite is stored.
  SharedShape shape;

  /// Returns a digest that is equal for sprites that can share one place on a page.
  Digest identity() const;
};

}  // namespace spritebake
