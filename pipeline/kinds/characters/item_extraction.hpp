// Lifts an item off the edited frames of a body, as shades to recolour and pixels that keep their colour.
#pragma once

#include <span>

#include "kinds/characters/settings.hpp"
#include "kinds/characters/sheet.hpp"

namespace spritebake::characters {

/// No pixel is in both sheets.
struct ItemSheets {
  /// The outline and the details, in colours that the raw frames have.
  Image fixed;
  Image shades;
};

/// `raw` and `base` each hold one image of the layout's cell size for each of its poses.
/// If `shorts` is the body's shorts sheet and not null, the item is clipped below the waist and given a hem there.
ItemSheets extract_item(std::span<const Image> raw, std::span<const Image> base, const Image* shorts,
                        const SheetLayout& layout, const Settings& settings);

}  // namespace spritebake::characters
