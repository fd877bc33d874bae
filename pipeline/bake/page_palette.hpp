// Finds out whether a page has few enough colours for a palette, drawing as little of it as will tell.
#pragma once

#include <vector>

#include "engine/cache.hpp"
#include "engine/page_canvas.hpp"

namespace spritebake {

/// The page's colours in their palette's order, or none if they are too many. The cache keeps each band's colours,
/// which changes what is drawn and never the answer.
std::vector<Rgba> find_page_palette(PageCanvas& canvas, Cache& cache);

}  // namespace spritebake
