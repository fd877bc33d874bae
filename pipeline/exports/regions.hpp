// The manifest as engines see it that know only named regions of pages.
#pragma once

#include <string>
#include <vector>

#include "atlas/manifest.hpp"

namespace spritebake {

/// The sprite moved by the frame's `dx` and `dy`. Its box may then lie outside its size.
Manifest::Entry region_of_frame(const Manifest& manifest, const Frame& frame);

struct PagedRegions {
  /// A list for each page, in natural order but for the moved copies. A blank sprite is a region of no area on the
  /// first.
  std::vector<std::vector<Manifest::Entry>> pages;
  /// No frame has a `dx` or `dy`: one that had names a moved copy of its sprite, such as "walk_1+0-2".
  Animations animations;
  /// For each page, the animations whose frames it lists all.
  std::vector<std::vector<std::string>> animations_on;
  /// For each page but the first, the blank frames of those animations.
  std::vector<std::vector<Manifest::Entry>> blank_copies;
};

PagedRegions paged_regions(const Manifest& manifest);

/// The sprites that one file lists, in its order.
using Listing = std::vector<const Manifest::Entry*>;

/// A page in a format whose files know nothing of each other.
struct PageSheet {
  /// In natural order. The first page has every blank sprite, and another has those of its animations too.
  Listing sprites;
  /// Those whose frames it lists all.
  std::vector<const Animations::value_type*> animations;
};

std::vector<PageSheet> page_sheets(const Manifest& manifest);

/// The sprites of each page, in the manifest's order. The first page has the blank ones.
std::vector<Listing> listings_by_page(const Manifest& manifest);

/// The pivot as Unity takes it: as shares of the stored box, from its bottom left. By default it is the sprite's
/// centre.
Pivot unity_pivot(const Manifest::Entry& sprite);

/// The indices of a mesh's triangles, with this between them.
std::string indices_text(const Mesh& mesh, std::string_view separator);

/// The page that lists the region.
size_t page_listing(const Manifest::Entry& region);

}  // namespace spritebake
