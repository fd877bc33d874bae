// Pixels in the cache, compressed with zstd: for those that cost more to make again than to expand.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/cache.hpp"
#include "image/patch.hpp"

namespace spritebake {

void store_patches(Cache& cache, const Digest& key, std::span<const SharedPatch> patches);
std::optional<std::vector<SharedPatch>> load_patches(Cache& cache, const Digest& key);

}  // namespace spritebake
