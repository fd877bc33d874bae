// Draws the bands of one page, and finds or chooses its palette.
#pragma once

#include <functional>

#include "atlas/page.hpp"
#include "cache/cache.hpp"

namespace spritebake {

using SpritePixels = std::function<SharedPatch(size_t sprite)>;

/// Fetches each sprite's pixels at most once, and only when a band that shows the sprite is drawn.
class PageCanvas {
 public:
  /// All three arguments must outlive this object.
  PageCanvas(const PagePlan& page, std::span<const Band> bands, const SpritePixels& pixels)
      : page_(page), bands_(bands), pixels_(pixels), placements_(page.placements.size()) {}

  std::span<const Band> bands() const { return bands_; }

  /// Draws the `wanted` bands in parallel, and calls `use` with the index and the pixels of each.
  void draw(std::span<const size_t> wanted, const std::function<void(size_t band, const Image& rows)>& use);
  Image draw_whole();

  /// Returns the page's colours in palette order, or an empty list if there are more than 256. Each band's colours are
  /// cached, which saves drawing that band but never changes the result.
  std::vector<Rgba> find_palette(Cache& cache);

  /// Quantises the page to the number of colours that its format allows, and returns them in palette order.
  /// Later calls to `draw` use the quantised pixels. If `errors` is given, it receives the error of each placement.
  std::vector<Rgba> reduce(Compression compression, std::vector<ImageError>* errors = nullptr);

 private:
  void fetch(const std::vector<bool>& is_needed);

  const PagePlan& page_;
  std::span<const Band> bands_;
  const SpritePixels& pixels_;
  std::vector<SharedPatch> placements_;
};

}  // namespace spritebake
