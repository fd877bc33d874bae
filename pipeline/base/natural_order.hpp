// The order in which people expect names.
#pragma once

#include <string>
#include <string_view>

namespace spritebake {

/// Returns a key that sorts names as people do: walk_2 comes before walk_10, letter case is ignored, and an accented
/// letter sorts with the plain one. Different names may have the same key.
std::string natural_key(std::string_view name);

}  // namespace spritebake
