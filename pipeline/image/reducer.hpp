// Reduces the images of one page to one palette.
#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "image/nearest.hpp"

namespace spritebake {

/// Where an image's pixels lie in the pattern of dithering: the first one, and the steps to the right and down.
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
  /// The effort of `choose_tones`.
  int rounds = 0;
};

/// A clear pixel stays clear, and an opaque one opaque. Colours that were bled under alpha 0 get a few entries of their
/// own.
class Reducer {
 public:
  Reducer(std::span<const Image* const> images, const ReducerOptions& options);

  /// Each colour is there once, in no particular order.
  std::vector<Rgba> palette() const;

  /// Safe from any thread. Each new pixel depends on nothing but the old one, its neighbours and its place in the grid.
  Image reduced(const Image& image, const DitherGrid& grid) const;

 private:
  /// A colour is shown as `second` in `share` of 64 pixels, and as `first` in the others.
  struct Mix {
    uint8_t first = 0;
    uint8_t second = 0;
    uint8_t share = 0;
    /// It is never 0, so that a free slot of `known_` holds no mix.
    uint8_t is_set = 1;
  };

  Mix find_mix(Rgba color) const;

  ReducerOptions options_;
  /// The visible colours, then 0,0,0,0 if the page has clear pixels, then the bled ones.
  std::vector<Rgba> colors_;
  /// Of all but the bled colours.
  std::vector<Tone> tones_;
  std::optional<NearestFinder> visible_;
  /// Among the clear colours, as if they were opaque.
  std::optional<NearestFinder> hidden_;
  /// Recent colours, each above its mix.
  mutable std::vector<std::atomic<uint64_t>> known_;
};

/// The squared error of premultiplied channels between two images of one size, and the pixels that either shows.
struct ImageError {
  uint64_t squares = 0;
  uint64_t pixels = 0;
};

ImageError error_between(const Image& a, const Image& b, bool is_premultiplied);

}  // namespace spritebake
