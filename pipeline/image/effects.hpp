// Outlines and shadows, which are drawn under a sprite. They use integers only.
#pragma once

#include "image/patch.hpp"

namespace spritebake {

/// Lengths along the four sides of a sprite, in pixels.
struct Borders {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  bool operator==(const Borders&) const = default;
};

inline Size with_margins(Size size, const Borders& by) {
  return {size.w + by.left + by.right, size.h + by.top + by.bottom};
}

/// An outline. Its alpha is the sprite's alpha dilated by `width`, with a disc or, if `corners` is set, with a square.
struct Stroke {
  Rgba color{0, 0, 0, 255};
  int width = 1;
  /// 0 or 1. It is an int because a bool would give the struct padding bytes, and the struct is hashed.
  int corners = 0;

  bool operator==(const Stroke&) const = default;
};

/// A drop shadow: the silhouette of the sprite and its outline, offset and blurred.
struct Shadow {
  Rgba color{0, 0, 0, 255};
  Point offset{2, 2};
  /// How far the blur reaches.
  int blur = 0;

  bool operator==(const Shadow&) const = default;
};

struct Effects {
  std::optional<Stroke> outline;
  std::optional<Shadow> shadow;

  bool operator==(const Effects&) const = default;
  bool empty() const { return !outline && !shadow; }
  /// How much a sprite must grow on each side to hold the effects.
  Borders margins() const;
  /// Returns the effects with every length multiplied by `scale`. An outline stays at least one pixel wide.
  Effects scaled(double scale) const;
};

/// Draws the sprite over its effects. The result is larger than the sprite by `effects.margins()`.
Patch drawn_with(const Effects& effects, const Patch& sprite);

}  // namespace spritebake
