// What a rule can say about single sprites.
#pragma once

#include <memory>
#include <optional>

namespace spritebake {

/// Shares of the untrimmed size, from the top left.
struct Pivot {
  double x = 0;
  double y = 0;

  bool operator==(const Pivot&) const = default;
};

/// The fixed margins of a nine-slice, in pixels of the untrimmed sprite.
struct Borders {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  bool operator==(const Borders&) const = default;
};

struct SpriteSettings {
  std::optional<bool> trim;
  std::optional<Pivot> pivot;
  /// Engines cannot stretch what is not stored, so a sprite that has them is not trimmed.
  std::optional<Borders> borders;
};

/// Null for none.
using SharedSettings = std::shared_ptr<const SpriteSettings>;

}  // namespace spritebake
