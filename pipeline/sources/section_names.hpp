// Keeps a kind's section of the manifest true when the rule excludes or renames sprites.
//
// A section lists parts of names, such as hats and teams, from which a reader builds whole names. A rule can rename the
// whole names freely, so the section keeps the parts and adds a table from each whole name to its final name.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sources/kind.hpp"

namespace spritebake {

/// The sprites that one entry of a section stands for, as indices of `Description::sprites`.
using SpriteGroup = std::vector<size_t>;

/// Returns the indices of the description's sprites from `first` to the last.
SpriteGroup sprites_since(size_t first, const Description& description);

class SectionNames {
 public:
  /// Copies the names of the description's sprites and animations.
  explicit SectionNames(const Description& description);

  /// Whether the group had sprites, and all are excluded.
  bool is_excluded(const SpriteGroup& group, const SectionView& view) const;
  /// Adds the member "renamed" to the open object, if any name changes.
  void write_renamed(JsonWriter& json, const SectionView& view) const;

 private:
  std::vector<std::string> sprites_;
  std::vector<std::string> animations_;
};

}  // namespace spritebake
