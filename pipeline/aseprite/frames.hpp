// Flattens a document's layers into one picture a frame.
#pragma once

#include "aseprite/document.hpp"
#include "image/patch.hpp"

namespace spritebake::aseprite {

/// The trimmed frames. `drawn` says for each layer whether its cels count; it is not asked of groups. Throws an Error,
/// with no position, for damaged pixels, and before drawing anything if there is too much to draw.
std::vector<Patch> draw_frames(const Document& document, const std::vector<bool>& drawn);

}  // namespace spritebake::aseprite
