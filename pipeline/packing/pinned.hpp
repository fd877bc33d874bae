// Packing with pins: boxes stay where they were if they still can, the others fill gaps, and the rest get new pages.
#pragma once

#include <map>

#include "packing/packer.hpp"

namespace spritebake {

/// A request to put a box's top left corner at its pinned position.
struct Claim {
  size_t box = 0;
  int page = 0;
  Point at;
  bool turned = false;
};

/// Returns, for each box, whether it gets the position that it claims. `claims` are honoured in order, unless the box
/// would overlap another or extend past the page. If a box has several claims, they must all be equal.
std::vector<bool> find_honoured(const Boxes& boxes, const PageRules& rules, std::span<const Claim> claims);

/// Packs all the boxes, and keeps each claimed box in place. `claims` must be those that `find_honoured` accepted.
/// A box that is larger than the room gets a page to itself.
/// `pinned_boxes` counts the distinct places that are pinned on each page. The result is sorted by page number.
std::vector<PackedPage> pack_pinned(const Boxes& boxes, const PageRules& rules, std::span<const Claim> claims,
                                    const std::map<int, size_t>& pinned_boxes);

}  // namespace spritebake
