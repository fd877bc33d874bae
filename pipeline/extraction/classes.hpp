// The colours that stand for what a pixel is. A class view is drawn in them, and an override image is read in them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "extraction/base_split.hpp"
#include "extraction/grid.hpp"
#include "extraction/item_extraction.hpp"
#include "extraction/sheet.hpp"

namespace spritebake::extraction {

/// The bands have their own numbers.
enum class PixelClass : uint8_t { unset, band_1, band_2, band_3, band_4, fixed, not_item, skin, tee, shorts };

inline constexpr std::array item_pixel_classes{PixelClass::band_1, PixelClass::band_2, PixelClass::band_3,
                                               PixelClass::band_4, PixelClass::fixed,  PixelClass::not_item};
inline constexpr std::array base_pixel_classes{PixelClass::skin, PixelClass::tee, PixelClass::shorts,
                                               PixelClass::fixed};

/// Clear for `unset`.
Rgba class_color(PixelClass pixel_class);

/// What an artist has painted over one frame, in the place where the raw frame has each pixel.
using Override = Grid<PixelClass>;

/// One entry for each of `frame_count` frames. `images` is empty or has as many, with no pixels where a frame has no
/// override. A colour that is none of `known` is left unset, and noted.
std::vector<std::optional<Override>> read_overrides(std::span<const Image> images, size_t frame_count,
                                                    std::span<const PixelClass> known, FrameNotes& notes);

// Shows how each pixel was classed. A cell of these sheets, saved as its frame's override, changes nothing.

Image class_sheet(const BaseSheets& sheets);
/// `sheets` were extracted from `raw`. Each pixel lies where the raw frame has it, even if that came back shifted.
Image class_sheet(const ItemSheets& sheets, std::span<const Image> raw, const SheetLayout& layout);

}  // namespace spritebake::extraction
