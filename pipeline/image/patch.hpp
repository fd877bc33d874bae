// Trimming: finding the visible part of an image, and storing the image without its clear margins.
#pragma once

#include <memory>
#include <span>

#include "base/hash.hpp"
#include "image/image.hpp"

namespace spritebake {

/// An image of `size` that is 0,0,0,0 except for `pixels`, which lie at `offset`.
struct Patch {
  Size size;
  Point offset;
  Image pixels;

  Rect box() const { return rect_of(pixels.size(), offset); }
  bool is_whole() const { return pixels.size() == size; }
};

using SharedPatch = std::shared_ptr<const Patch>;

inline SharedPatch share(Patch patch) { return std::make_shared<const Patch>(std::move(patch)); }

/// All that packing needs to know of a trimmed image, and so all that the cache keeps of most.
struct PatchFacts {
  Size size;
  Rect box;
  /// Of the box's size and pixels, wherever it lies.
  Digest pixels;

  bool operator==(const PatchFacts&) const = default;
};

Patch whole_patch(Image image);
/// Cuts `area` of the image down to its visible pixels, and makes those under alpha 0 inside them 0,0,0,0.
Patch trim(const Image& image, const Rect& area);
Patch trim(const Patch& patch);
/// The same for a whole image, whose memory it takes over if little is cut away.
Patch trim(Image&& image);
/// What becomes of the colour of pixels with alpha 0. Only data, and arithmetic that reads it, should keep it.
enum class HiddenColor : uint8_t { cleared, kept };
/// A cell that is cut from a source: trimmed if the colour is cleared, and else whole, unless it is all 0,0,0,0.
Patch cell_of(Image&& image, HiddenColor hidden);
/// The whole image, margins included.
Image expand(const Patch& patch);
PatchFacts facts_of(const Patch& patch);

/// The smallest rectangle around the pixels of `area` whose alpha is not 0; all zero if there are none.
/// `area` lies inside the image.
Rect visible_box(const Image& image, const Rect& area);

/// The smallest rectangle around the pixels whose alpha is above `threshold`; all zero if there are none.
Rect box_above(const Image& image, int threshold);

/// Makes every pixel whose alpha is 0 into 0,0,0,0.
void clear_hidden(std::span<Rgba> pixels);

}  // namespace spritebake
