// Draws the bands of one page, fetching each sprite's pixels once and only if a band that shows it is wanted.
#pragma once

#include <span>
#include <vector>

#include "engine/encode.hpp"

namespace spritebake {

class PageCanvas {
 public:
  PageCanvas(const PagePlan& page, std::span<const Band> bands, const SpritePixels& pixels)
      : page_(page), bands_(bands), pixels_(pixels), stamps_(page.stamps.size()) {}

  std::span<const Band> bands() const { return bands_; }

  /// Calls `use` on all threads with each of the `wanted` indices and the pixels of that band.
  void draw(std::span<const size_t> wanted, const std::function<void(size_t band, const Image& rows)>& use);

 private:
  const PagePlan& page_;
  std::span<const Band> bands_;
  const SpritePixels& pixels_;
  std::vector<SharedPatch> stamps_;
};

}  // namespace spritebake
