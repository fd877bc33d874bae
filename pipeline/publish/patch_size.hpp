// Estimates how many bytes a game store's patcher sends for a file that changed.
#pragma once

#include "publish/shipped.hpp"

namespace spritebake {

/// Returns the total size of zstd patches that turn each file's version in `before` into its version in `after`.
/// A page whose name contains its digest is compared with the earlier page at the same index.
uint64_t estimate_patch(const ShippedAtlas& before, const BakedAtlas& old_atlas, const ShippedAtlas& after,
                        const BakedAtlas& new_atlas, std::span<const std::string> files);

}  // namespace spritebake
