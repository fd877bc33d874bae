// The encode stage: turns pages into files, doing only what neither the output folder nor the cache holds.
#pragma once

#include <functional>

#include "atlas/manifest.hpp"
#include "atlas/page.hpp"
#include "bake/workspace.hpp"
#include "publish/comparison.hpp"

namespace spritebake {

/// The trimmed pixels of the sprite that a placement names.
using SpritePixels = std::function<SharedPatch(size_t sprite)>;

/// Hands each image file to `output` as it is done. The first `page_count` are pages, and the rest loose images,
/// which other programs read and so are always 32-bit PNG files.
FileTable encode_images(std::span<const PagePlan> images, size_t page_count, const AtlasSettings& settings,
                        const SpritePixels& pixels, Output& output, Workspace& work);

}  // namespace spritebake
