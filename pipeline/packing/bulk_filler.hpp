// Adds many boxes to pages whose own boxes must stay where they are. Each free rectangle is handed whole to the skyline
// packer, so no box needs a search of all gaps. No box is turned.
#pragma once

#include <span>
#include <vector>

#include "atlas/packer.hpp"

namespace spritebake {

/// Places sizes[i] for each i of `boxes`, which rises: first in the holes of `pages`, and then by enlarging the pages,
/// both in the order given. Returns the boxes that found no room, rising.
std::vector<size_t> fill_in_bulk(std::span<PackedPage* const> pages, std::span<const Size> sizes,
                                 std::span<const size_t> boxes, const PageRules& rules);

}  // namespace spritebake
