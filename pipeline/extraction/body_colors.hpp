// Learns what each of a body's colours stands for from where it lies. No colour value is assumed.
//
// The body is bald and barefoot, so its crown and its feet show the skin. The rows in which other colours prevail are
// the clothes, and the waist is the row that best parts their colours into an upper and a lower set.
#pragma once

#include <span>
#include <vector>

#include "extraction/grid.hpp"
#include "extraction/sheet.hpp"

namespace spritebake::extraction {

// Reduces a body's colours to a short list, so that each has enough pixels to tell where it belongs.

struct Swatches {
  std::vector<Rgba> colors;
  /// For each frame, each visible pixel's index in `colors`.
  std::vector<Grid<uint16_t>> frames;
};

/// Clean pixel art keeps every colour as it is. In noisy art, colours gather around the most common ones.
Swatches find_swatches(std::span<const Image> frames);

enum class Role : uint8_t {
  outline,
  /// Eyes and mouth.
  face,
  skin,
  tee,
  shorts,
  /// Used by both garments, so that only a pixel's row tells which it is.
  either_garment,
};

/// Rows of one frame. Each names the first row of what follows it.
struct Landmarks {
  int crown = 0;
  int collar = 0;
  int waist = 0;
  int legs = 0;
  int ground = 0;
};

struct BodyColors {
  /// For each swatch.
  std::vector<Role> roles;
  /// For each frame.
  std::vector<Landmarks> landmarks;
};

/// `poses` matches `frames`, from which `swatches` were made.
BodyColors learn_body_colors(std::span<const Image> frames, std::span<const Pose> poses, const Swatches& swatches);

}  // namespace spritebake::extraction
