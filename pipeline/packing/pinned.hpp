// Packing with pins: boxes stay where they were if they still can, the others fill gaps, and the rest get new pages.
#pragma once

#include <map>

#include "packing/packer.hpp"

namespace spritebake {

/// A box's wish to have its corner at a place.
struct Claim {
  size_t box = 0;
  int page = 0;
  Point at;
  bool turned = false;
};

/// For each box, whether it can be where it claims. `claims` are honoured in order, unless the box would overlap
/// another or would leave the page. A box may have several claims, which are then all alike.
std::vector<bool> find_honoured(const Boxes& boxes, const PageRules& rules, std::span<const Claim> claims);

/// `claims` are those that `find_honoured` has accepted.
/// A box that is larger than the room gets a page to itself.
/// `pinned_boxes` counts the distinct places that are pinned on each page. The pages are sorted by number.
std::vector<PackedPage> pack_pinned(const Boxes& boxes, const PageRules& rules, std::span<const Claim> claims,
                                    const std::map<int, size_t>& pinned_boxes);

}  // namespace spritebake
