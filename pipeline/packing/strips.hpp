// Joins boxes that are likely to look alike into strips, which are packed as one box.
//
// Deflate sees only the last few rows of a page. An animation's frames therefore shrink to little if they lie side by
// side, and not at all if they lie one above the other.
#pragma once

#include <span>
#include <vector>

#include "packing/packer.hpp"

namespace spritebake {

class Strips {
 public:
  /// A strip has boxes of one height that are in one group, or that are in none, alike in width and near
  /// each other in order. It is at most half as wide as a page.
  Strips(const Boxes& boxes, std::span<const size_t> chosen, Size room);

  /// A box for each strip.
  const Boxes& boxes() const { return strips_; }
  /// Replaces the strips on these pages by the boxes that they hold.
  void unpack(std::span<PackedPage> pages) const;

 private:
  std::span<const Size> sizes_;
  Boxes strips_;
  std::vector<std::vector<size_t>> members_;
};

}  // namespace spritebake
