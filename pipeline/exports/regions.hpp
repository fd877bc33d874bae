// Views of the manifest for engines that know only named regions of pages.
#pragma once

#include <string>
#include <vector>

#include "atlas/manifest.hpp"

namespace spritebake {

/// Returns the frame's sprite, moved by the frame's `dx` and `dy`.
/// Its trimmed box may then extend outside its untrimmed size.
Manifest::Entry region_of_frame(const Manifest& manifest, const Frame& frame);

struct PagedRegions {
  /// The regions of each page: its sprites in natural order, and then the moved copies.
  /// A blank sprite is a region of zero area on the first page.
  std::vector<std::vector<Manifest::Entry>> pages;
  /// The animations, with no `dx` or `dy` in any frame.
  /// A frame that had an offset names a moved copy of its sprite instead, such as "walk_1+0-2".
  Animations animations;
  /// For each page, the animations whose frames are all on that page.
  std::vector<std::vector<std::string>> animations_on;
  /// For each page but the first, copies of the blank frames that the page's animations use.
  std::vector<std::vector<Manifest::Entry>> blank_copies;
};

PagedRegions paged_regions(const Manifest& manifest);

/// The sprites that one file lists, in its order.
using Listing = std::vector<const Manifest::Entry*>;

/// One page, for a format that has an independent file for each page.
struct PageSheet {
  /// The page's sprites in natural order. The first page lists every blank sprite.
  /// Other pages also list the blank sprites that their animations use.
  Listing sprites;
  /// The animations whose frames are all on this page.
  std::vector<const Animations::value_type*> animations;
};

std::vector<PageSheet> page_sheets(const Manifest& manifest);

/// The sprites of each page, in the manifest's order. The first page has the blank ones.
std::vector<Listing> listings_by_page(const Manifest& manifest);

/// Returns the pivot in Unity's terms: as fractions of the trimmed box, measured from its bottom left.
/// The default is the centre of the untrimmed sprite.
Pivot unity_pivot(const Manifest::Entry& sprite);

/// Joins the indices of a mesh's triangles with `separator`.
std::string indices_text(const Mesh& mesh, std::string_view separator);

/// Returns the index of the page that lists the region. A blank sprite is listed on the first page.
size_t page_listing(const Manifest::Entry& region);

}  // namespace spritebake
