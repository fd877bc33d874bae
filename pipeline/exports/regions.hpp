// The manifest as engines see it that know only named regions of pages.
#pragma once

#include <optional>

#include "exports/exporter.hpp"

namespace spritebake {

/// The sprite moved by the frame's `dx` and `dy`. Its box may then lie outside its size.
Manifest::Entry region_of_frame(const Manifest& manifest, const Frame& frame);

struct PagedRegions {
  /// A list for each page. A blank sprite is a region of no area on the first.
  std::vector<std::vector<Manifest::Entry>> pages;
  /// No frame has a `dx` or `dy`: one that had names a moved copy of its sprite, such as "walk_1+0-2".
  Animations animations;
};

PagedRegions paged_regions(const Manifest& manifest);

/// The page that lists the region.
size_t page_listing(const Manifest::Entry& region);
std::optional<Pivot> region_pivot(const Manifest::Entry& region);
std::optional<Borders> region_borders(const Manifest::Entry& region);

/// Throws an Error if the atlas has no page, without which `engine` can hold no region.
void need_a_page(const Manifest& manifest, std::string_view engine);

}  // namespace spritebake
