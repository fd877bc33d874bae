// Fills one page by the best-fit method of Burke, Kendall and Whitwell: find the lowest gap in the skyline of what has
// been placed, put the box that suits it best there, and give the gap up only if no box fits.
#pragma once

#include <vector>

#include "atlas/box_pool.hpp"

namespace spritebake {

struct PlacedBox {
  size_t box = 0;
  Rect rect;
};

/// Takes boxes from the pool until none fits a page of this size.
std::vector<PlacedBox> fill_page(BoxPool& pool, Size page);

}  // namespace spritebake
