// What goes where in one image file of an atlas, and how to draw it. A loose image is a page with one placement.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "atlas/layout.hpp"
#include "image/reducer.hpp"

namespace spritebake {

/// A sprite on a page.
struct Placement {
  /// Its index in the list that the page was planned from.
  size_t sprite = 0;
  /// All that it draws on, which may reach off the page.
  Rect rect;
  Digest pixels;
  /// Where its visible pixels lie in what is drawn of it, before that is turned and extruded.
  Point inset;
  bool rotated = false;
  /// Where the top left of what is stored of it lies in the untrimmed sprite.
  Point origin;
  /// On a nested page, the sprite's shape. It then draws only on and near its visible pixels.
  SharedShape shape;
};

/// What is done to each sprite of a page.
struct Finish {
  int extrude = 0;
  bool bleed = false;
  bool premultiply = false;
  bool anticlockwise = false;

  /// How far `bleed` reaches into the padding: a filter reads one pixel beyond a sprite's edge, and lossy WebP two.
  int halo = 0;
  /// Whether the page is upside down, and so each sprite on it.
  bool flip = false;
  /// On a nested page, the atlas's `align`. Else 0.
  int nest_cell = 0;

  bool operator==(const Finish&) const = default;
};

struct PagePlan {
  std::string file;
  Size size;
  std::vector<Placement> placements;
  Finish finish;
  /// Where no sprite lies.
  Rgba background = clear_pixel;
  PageFormat format;
  AlphaMeaning alpha = AlphaMeaning::straight;
};

/// Rows of a page that are encoded together.
struct Band {
  Rect rows;
  /// Indices of the page's placements that reach into it.
  std::vector<size_t> placements;
  /// Of all that its pixels depend on.
  Digest key;
};

/// They have no file names yet.
std::vector<PagePlan> plan_pages(std::span<const Sprite> sprites, const Layout& layout, const AtlasSettings& settings,
                                 const PageFormat& format);
/// The pages' twins for one companion map. `images` has each sprite's stored part of it.
std::vector<PagePlan> plan_map_pages(std::span<const Sprite> images, std::span<const Sprite> sprites, Rgba fill,
                                     const Layout& layout, const AtlasSettings& settings, const PageFormat& format);
/// `index` is its number among the loose images.
PagePlan plan_loose_image(const Sprite& image, size_t index);

std::vector<Band> cut_into_bands(const PagePlan& page, int rows);
/// What placement number `index` draws, from its sprite's trimmed pixels.
SharedPatch finish_placement(const PagePlan& page, size_t index, SharedPatch trimmed);
/// Whether the background may show anywhere.
bool has_gaps(const PagePlan& page);

/// Ties the pattern of dithering to the untrimmed, upright sprite, however the placement draws that.
DitherGrid dither_grid(const PagePlan& page, size_t index);

/// `pixels` has an entry for each placement of the page. Those of the band's placements are set, by `finish_placement`.
Image draw_band(const PagePlan& page, const Band& band, std::span<const SharedPatch> pixels);

}  // namespace spritebake
