// Fills one page by the best-fit method of Burke, Kendall and Whitwell: find the lowest gap in the skyline of what has
// been placed, and put the box that suits it best there, or give the gap up if none does.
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
