// The rule's `settings`: pivots, borders, trimming and frame durations, by pattern.
#pragma once

#include "base/json.hpp"
#include "engine/kind.hpp"

namespace spritebake {

int read_frame_ms(const Json& value);

/// `paths` holds, for each sprite, its file's path as patterns see it. Reports each mistake.
void apply_settings(const Json& list, std::span<const std::string_view> paths, Description& description,
                    Diagnostics& diagnostics);

}  // namespace spritebake
