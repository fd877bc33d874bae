// Reduces the images of one page to one palette.
#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "image/nearest.hpp"

namespace spritebake {

/// Maps an image's pixels to the dither pattern. `origin` is the position of the first pixel in the pattern.
/// `across` and `down` are the steps in the pattern for one pixel to the right and one pixel down.
struct DitherGrid {
  Point origin;
  Point across{1, 0};
  Point down{0, 1};
};

struct ReducerOptions {
  size_t colors = 256;
  bool is_premultiplied = false;
  bool dithers = false;
  /// Whether the page has clear pixels besides those of the images.
  bool has_gaps = false;
  /// The number of refinement rounds for `choose_tones`.
  int rounds = 0;
};

/// Chooses a palette and maps images to it. A transparent pixel stays transparent, and an opaque pixel stays opaque.
/// Colours that were bled under alpha 0 get a few entries of their own.
class Reducer {
 public:
  Reducer(std::span<const Image* const> images, const ReducerOptions& options);

  /// Returns the palette's colours, without duplicates and in no particular order.
  std::vector<Rgba> palette() const;

  /// Maps an image to the palette. It may be called from any thread.
  /// Each output pixel depends only on the input pixel, its neighbours and its position in the dither grid.
  Image reduced(const Image& image, const DitherGrid& grid) const;

 private:
  /// How a colour is dithered: `share` out of 64 pixels get palette entry `second`, and the others get entry `first`.
  struct Mix {
    uint8_t first = 0;
    uint8_t second = 0;
    uint8_t share = 0;
    /// Always 1, so that a mix is never all zeros, which marks a free slot of `known_`.
    uint8_t is_set = 1;
  };

  Mix find_mix(Rgba color) const;

  ReducerOptions options_;
  /// The visible colours, then 0,0,0,0 if the page has clear pixels, then the bled ones.
  std::vector<Rgba> colors_;
  /// The tones of `colors_`, without the bled colours.
  std::vector<Tone> tones_;
  std::optional<NearestFinder> visible_;
  /// Searches the colours whose alpha is 0, comparing them as if they were opaque.
  std::optional<NearestFinder> hidden_;
  /// A cache of `find_mix`. Each slot has a colour in its high 32 bits, and that colour's mix in its low 32 bits.
  mutable std::vector<std::atomic<uint64_t>> known_;
};

/// The difference between two images of one size. `squares` is the summed squared error of the premultiplied channels.
/// `pixels` counts the pixels that are visible in either image.
struct ImageError {
  uint64_t squares = 0;
  uint64_t pixels = 0;
};

ImageError error_between(const Image& a, const Image& b, bool is_premultiplied);

}  // namespace spritebake
