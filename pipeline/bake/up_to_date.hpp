// The fast path of a bake with nothing to do.
#pragma once

#include "engine/cache.hpp"
#include "engine/project.hpp"
#include "engine/record.hpp"

namespace spritebake {

/// Whether every input and output of the atlas is as `record` says. Files that had to be hashed to find that out are
/// saved to the cache with their new stat data, so that the next bake need not hash them again.
bool is_up_to_date(const Project& project, const std::string& name, BakeRecord& record, Cache& cache);

}  // namespace spritebake
