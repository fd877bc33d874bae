// What goes where in one image file of an atlas, and how to draw it. A loose image is a page with one stamp.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "atlas/layout.hpp"

namespace spritebake {

/// A sprite's visible pixels on a page.
struct Stamp {
  size_t sprite = 0;
  Rect rect;
  Digest pixels;
};

struct PagePlan {
  std::string file;
  Size size;
  std::vector<Stamp> stamps;
};

/// Rows of a page that are encoded together.
struct Band {
  Rect rows;
  /// Indices of the page's stamps that reach into it.
  std::vector<size_t> stamps;
  /// Of all that its pixels depend on.
  Digest key;
};

std::vector<PagePlan> plan_pages(std::span<const Sprite> sprites, const Layout& layout);
/// `image` is sprite number `index` to whoever supplies the pixels.
PagePlan plan_loose_image(const Sprite& image, size_t index);

std::vector<Band> cut_into_bands(const PagePlan& page, int rows);
/// `pixels` has an entry for each stamp of the page, and those of the band's stamps are set.
Image draw_band(const PagePlan& page, const Band& band, std::span<const SharedPatch> pixels);

}  // namespace spritebake
