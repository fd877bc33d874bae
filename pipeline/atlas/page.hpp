// Plans the contents of one image file of an atlas, and draws it. A loose image is a page with one placement.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "atlas/layout.hpp"
#include "image/reducer.hpp"

namespace spritebake {

/// A sprite on a page.
struct Placement {
  /// The sprite's index in the list that the page was planned from.
  size_t sprite = 0;
  /// The area that the sprite draws on, including extrusion and halo. It may extend past the page's edge.
  Rect rect;
  Digest pixels;
  /// The offset of the visible pixels within the drawn image, before rotation and extrusion.
  Point inset;
  bool rotated = false;
  /// The position of the stored part's top left corner within the untrimmed sprite.
  Point origin;
  /// The sprite's shape on a nested page, and otherwise null.
  /// A nested sprite draws only on and near its visible pixels.
  SharedShape shape;
};

/// What is done to each sprite of a page.
struct Finish {
  int extrude = 0;
  bool bleed = false;
  bool premultiply = false;
  bool anticlockwise = false;

  /// How far `bleed` extends into the padding.
  /// Texture filtering reads one pixel past a sprite's edge, and lossy WebP reads two.
  int halo = 0;
  /// Whether the page is flipped vertically, which also flips each sprite on it.
  bool flip = false;
  /// The atlas's `align` on a nested page, and otherwise 0.
  int nest_cell = 0;

  bool operator==(const Finish&) const = default;
};

struct PagePlan {
  std::string file;
  Size size;
  std::vector<Placement> placements;
  Finish finish;
  /// The colour of the pixels that no sprite covers.
  Rgba background = clear_pixel;
  PageFormat format;
  AlphaMeaning alpha = AlphaMeaning::straight;
};

/// Rows of a page that are encoded together.
struct Band {
  Rect rows;
  /// The indices of the page's placements that overlap the band.
  std::vector<size_t> placements;
  /// A digest of everything that the band's pixels depend on.
  Digest key;
};

/// Plans the atlas's pages in one format. The plans have no file names yet.
std::vector<PagePlan> plan_pages(std::span<const Sprite> sprites, const Layout& layout, const AtlasSettings& settings,
                                 const PageFormat& format);
/// Plans one companion map's pages, with the same layout. `images` has the stored part of that map for each sprite.
std::vector<PagePlan> plan_map_pages(std::span<const Sprite> images, std::span<const Sprite> sprites, Rgba fill,
                                     const Layout& layout, const AtlasSettings& settings, const PageFormat& format);
/// Plans the file of a loose image. `index` is the image's number among the loose images.
PagePlan plan_loose_image(const Sprite& image, size_t index);

std::vector<Band> cut_into_bands(const PagePlan& page, int rows);
/// Applies the page's `Finish` to a sprite's trimmed pixels, and returns what placement number `index` draws.
SharedPatch finish_placement(const PagePlan& page, size_t index, SharedPatch trimmed);
/// Whether the background may show anywhere.
bool has_gaps(const PagePlan& page);

/// Anchors the dither pattern to the untrimmed, unrotated sprite, so that trimming and rotation do not change it.
DitherGrid dither_grid(const PagePlan& page, size_t index);

/// Draws one band. `pixels` has an entry for each placement of the page.
/// The entries of the band's own placements must hold the results of `finish_placement`.
Image draw_band(const PagePlan& page, const Band& band, std::span<const SharedPatch> pixels);

}  // namespace spritebake
