// Shows how each pixel was classed. A cell of these sheets, saved as its frame's override, changes nothing.
#pragma once

#include "kinds/characters/base_split.hpp"
#include "kinds/characters/item_extraction.hpp"

namespace spritebake::characters {

Image class_sheet(const BaseSheets& sheets);
/// `sheets` were extracted from `raw`. Each pixel lies where the raw frame has it, even if that came back shifted.
Image class_sheet(const ItemSheets& sheets, std::span<const Image> raw, const SheetLayout& layout);

}  // namespace spritebake::characters
