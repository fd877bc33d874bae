// Finds the frames that no extraction can make right, so that an artist generates or corrects them.
#pragma once

#include <span>

#include "extraction/edit.hpp"
#include "extraction/sheet.hpp"
#include "extraction/steady.hpp"

namespace spritebake::extraction {

/// At most one note for each edit: it has no item, has drifted off the base, or has an odd area. `found` is what was
/// lifted off each edit, before any steadying or clipping, and `poses` matches both.
FrameNotes check_edits(std::span<const Edit> edits, std::span<const ItemFrame> found, std::span<const Pose> poses,
                       const Settings& settings);

/// A note for each of a body's frames that has the stand-in colour.
FrameNotes check_base(std::span<const Image> frames, const Settings& settings);

}  // namespace spritebake::extraction
