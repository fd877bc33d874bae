// Lifts an item off the edited frames of a body, as shades to recolour and pixels that keep their colour.
#pragma once

#include <span>

#include "extraction/settings.hpp"
#include "extraction/sheet.hpp"

namespace spritebake::extraction {

/// No pixel is in both sheets.
struct ItemSheets {
  /// The outline and the details, in colours that the raw frames have.
  Image fixed;
  Image shades;
  /// For each raw frame, how far it lay from the base.
  std::vector<Point> shifts;
  FrameNotes notes;
};

/// An item's edits of one body.
struct ItemArt {
  /// Each holds one image of the layout's cell size for each of its poses.
  std::span<const Image> raw;
  std::span<const Image> base;
  SheetLayout layout;
  /// The body's shorts sheet. Unless it is null, the item is clipped below the waist and given a hem there.
  const Image* shorts = nullptr;
  /// As `read_overrides` takes them. They have the last word, and a frame that has one counts as checked.
  std::vector<Image> overrides;
};

/// The sheets for each of `bodies`. They are banded together, so that the item looks the same on all of them.
std::vector<ItemSheets> extract_item(std::span<const ItemArt> bodies, const Settings& settings);

}  // namespace spritebake::extraction
