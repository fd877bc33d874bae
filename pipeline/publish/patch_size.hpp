// About how much a store's patcher sends for a file that changed.
#pragma once

#include "publish/shipped.hpp"

namespace spritebake {

/// The bytes that zstd needs for these files of `after`, given each one's earlier version in `before`. A page whose
/// name has its digest is compared with the earlier page at its index.
uint64_t estimate_patch(const ShippedAtlas& before, const BakedAtlas& old_atlas, const ShippedAtlas& after,
                        const BakedAtlas& new_atlas, std::span<const std::string> files);

}  // namespace spritebake
