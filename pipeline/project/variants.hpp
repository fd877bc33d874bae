// The rule's `variants`: recoloured copies of every sprite, named NAME@VARIANT.
#pragma once

#include <set>

#include "sources/rule.hpp"

namespace spritebake {

/// The swaps come first, then the tint.
struct Variant {
  std::string name;
  Position where;
  std::vector<ColorSwap> swaps;
  Rgba tint = white_pixel;
};

struct Variants {
  std::vector<Variant> list;
  /// The paths of the images that were read for their colours, which are no sprites.
  std::set<std::string> palette_files;
};

/// Reports each mistake, and leaves that variant out.
Variants read_variants(const Json& rule, Sources& sources);

/// Adds each variant of every sprite, animation and tileset that `description` has.
void add_variants(std::span<const Variant> variants, Description& description);

}  // namespace spritebake
