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

/// Shares of the untrimmed size, from the top left.
struct Pivot {
  double x = 0;
  double y = 0;

  bool operator==(const Pivot&) const = default;
};

/// What becomes of a sprite's clear edges. The last two make the trimmed box its size: with `crop` a pivot stays on its
/// pixel, and with `crop_flush` it is a share of that box.
enum class Trim : uint8_t { off, on, crop, crop_flush };

struct SpriteSettings {
  std::optional<Trim> trim;
  std::optional<Pivot> pivot;
  /// The fixed margins of a nine-slice. Engines cannot stretch what is not stored, so such a sprite is not trimmed.
  std::optional<Borders> borders;
  /// The margins around what a nine-slice holds, such as a button's label.
  std::optional<Borders> content;
  /// It multiplies the atlas's scales.
  std::optional<double> scale;
  /// Whether it lies on a page that loses no pixel, where the other pages do.
  std::optional<bool> lossless;
  Effects effects;
  /// A glyph is packed like a sprite, but is never turned, and the manifest lists it under its font.
  bool is_glyph = false;
  /// The most vertices of its mesh.
  std::optional<int> vertices;
  Marks marks;

  bool operator==(const SpriteSettings&) const = default;
};

/// Null for none.
using SharedSettings = std::shared_ptr<const SpriteSettings>;

constexpr int default_frame_ms = 100;

struct Frame {
  std::string sprite;
  int ms = default_frame_ms;
  /// Where to draw the sprite for this frame, from its usual place.
  int dx = 0;
  int dy = 0;

  bool operator==(const Frame&) const = default;
};

using Animations = std::map<std::string, std::vector<Frame>>;

/// How often each animation plays that does not loop for ever.
using Repeats = std::map<std::string, int>;

/// 0 for ever.
inline int repeat_of(const Repeats& repeats, const std::string& animation) {
  const auto found = repeats.find(animation);
  return found == repeats.end() ? 0 : found->second;
}

/// What the section of a sprite that stays lossless ends with. That of any other is empty, or ends with a slash.
constexpr std::string_view lossless_section = "lossless";

/// As a layout sees it.
struct Sprite {
  std::string name;
  PatchFacts facts;
  /// The part of the sprite that a page holds: its visible box, or all of it if it is not trimmed.
  Rect stored;
  bool may_turn = false;
  /// Of the pixels of its companion maps.
  Digest maps;
  /// Only sprites of one section share a page.
  std::string section;
  /// Null if the atlas has no meshes, or nothing of the sprite is stored.
  SharedShape shape;

  /// Equal for sprites that can share a place.
  Digest identity() const;
};

}  // namespace spritebake
