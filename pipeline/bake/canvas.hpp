// Draws the bands of one page, and finds or chooses its palette.
#pragma once

#include <functional>

#include "atlas/page.hpp"
#include "cache/cache.hpp"

namespace spritebake {

using SpritePixels = std::function<SharedPatch(size_t sprite)>;

/// It fetches each sprite's pixels once, and only if a band that shows it is wanted.
class PageCanvas {
 public:
  /// All three outlive it.
  PageCanvas(const PagePlan& page, std::span<const Band> bands, const SpritePixels& pixels)
      : page_(page), bands_(bands), pixels_(pixels), placements_(page.placements.size()) {}

  std::span<const Band> bands() const { return bands_; }

  /// Calls `use` on all threads with each of the `wanted` indices and the pixels of that band.
  void draw(std::span<const size_t> wanted, const std::function<void(size_t band, const Image& rows)>& use);
  Image draw_whole();

  /// The page's colours in their palette's order, or none if they are over 256. The cache keeps each band's colours,
  /// which changes what is drawn and never the answer.
  std::vector<Rgba> find_palette(Cache& cache);

  /// Reduces the page to the colours that its format allows, and returns them in their palette's order. From then on it
  /// draws the reduced pixels. If `errors` is given, it gets one for each placement.
  std::vector<Rgba> reduce(Compression compression, std::vector<ImageError>* errors = nullptr);

 private:
  void fetch(const std::vector<bool>& is_needed);

  const PagePlan& page_;
  std::span<const Band> bands_;
  const SpritePixels& pixels_;
  std::vector<SharedPatch> placements_;
};

}  // namespace spritebake
