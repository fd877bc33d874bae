// The order in which people expect names.
#pragma once

#include <string>
#include <string_view>

namespace spritebake {

/// Sorts as people do: walk_2 before walk_10, with letter case ignored, and an accented letter beside the plain one.
/// Names that differ may have one key.
std::string natural_key(std::string_view name);

}  // namespace spritebake
