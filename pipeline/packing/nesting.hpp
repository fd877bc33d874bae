// Packs boxes by their footprints, so that one sprite may lie in the clear corner of another.
#pragma once

#include "packing/packer.hpp"

namespace spritebake {

/// Like `pack_boxes`, but for boxes that have footprints. The result is never worse than that of `pack_boxes`.
std::vector<PackedPage> nest_boxes(const Boxes& boxes, std::span<const size_t> chosen, const PageRules& rules);

/// Adds the `homeless` boxes to pages without moving the boxes already there. A group stays whole. It goes to the page
/// that holds its other members, or else to the first page with room. Returns the boxes that found no room, in
/// ascending order.
std::vector<size_t> nest_into_gaps(std::span<PackedPage> pages, const Boxes& boxes, std::span<const size_t> homeless,
                                   const PageRules& rules);

}  // namespace spritebake
