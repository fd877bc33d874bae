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

/// An outline: the greatest alpha within `width`, in a disc or in a square.
struct Stroke {
  Rgba color{0, 0, 0, 255};
  int width = 1;
  /// 0 or 1. It is no bool, so that the struct has no padding to hash.
  int corners = 0;

  bool operator==(const Stroke&) const = default;
};

/// The shape of the sprite with its outline, moved and blurred.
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
  /// How much a sprite grows to hold them.
  Borders margins() const;
  /// With every length multiplied. An outline stays at least one pixel wide.
  Effects scaled(double scale) const;
};

/// The sprite over its effects. It has grown by their margins.
Patch drawn_with(const Effects& effects, const Patch& sprite);

}  // namespace spritebake
