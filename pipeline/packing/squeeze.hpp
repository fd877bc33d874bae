// A slow search for when boxes must fit on fewer pages than the usual packing takes.
//
// It tries MaxRects with many orders and ways to choose a place, and turns each box by itself. It heeds no group.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "packing/packer.hpp"

namespace spritebake {

/// The first layout found that has at most `rules.most_pages`.
std::optional<std::vector<PackedPage>> squeeze(const Boxes& boxes, std::span<const size_t> chosen,
                                               const PageRules& rules);

}  // namespace spritebake
