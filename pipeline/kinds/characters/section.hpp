// The manifest's `characters` section: all that a game needs to compose a look from the sheets.
#pragma once

#include <map>
#include <string>

#include "kinds/characters/look.hpp"
#include "sources/section_names.hpp"

namespace spritebake::characters {

/// The looks point into `cast`, so this struct may be moved but must not be copied.
struct SectionContent {
  Wardrobe wardrobe;
  Cast cast;
  Colors base_colors;
  Looks looks;
  std::map<std::string, SpriteGroup> sprites_of_looks;
  SectionNames names;
};

/// Returns the section as JSON text that starts on a line of depth 1.
std::string manifest_section(const SectionContent& content, const SectionView& view);

}  // namespace spritebake::characters
