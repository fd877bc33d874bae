// Splits a bald, barefoot body in a tee and shorts into three shade layers and the pixels that never change colour.
#pragma once

#include <span>

#include "extraction/settings.hpp"
#include "extraction/sheet.hpp"

namespace spritebake::extraction {

/// Each visible pixel of the frames is in exactly one of these sheets.
struct BaseSheets {
  /// The outline and the face, in their own colours.
  Image fixed;
  Image skin;
  Image tee;
  Image shorts;
  FrameNotes notes;
};

/// `frames` holds one image of the layout's cell size for each of its poses.
/// `overrides` are as `read_overrides` takes them.
BaseSheets split_base(std::span<const Image> frames, const SheetLayout& layout, const Settings& settings,
                      std::span<const Image> overrides = {});

}  // namespace spritebake::extraction
