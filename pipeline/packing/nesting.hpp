// Packs boxes by their footprints, so that one sprite may lie in the clear corner of another.
#pragma once

#include "packing/packer.hpp"

namespace spritebake {

/// As `pack_boxes`, for boxes that have footprints. The result is never worse than that function's.
std::vector<PackedPage> nest_boxes(const Boxes& boxes, std::span<const size_t> chosen, const PageRules& rules);

/// Adds boxes to pages whose own boxes stay where they are. A group goes whole to the page that has others of it, or
/// else to the first with room. Returns the boxes that are left, rising.
std::vector<size_t> nest_into_gaps(std::span<PackedPage> pages, const Boxes& boxes, std::span<const size_t> homeless,
                                   const PageRules& rules);

}  // namespace spritebake
