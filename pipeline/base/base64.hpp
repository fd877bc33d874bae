#pragma once

#include <string>
#include <string_view>

namespace spritebake {

std::string to_base64(std::string_view bytes);
/// Skips whatever is no digit, such as padding and line ends.
std::string from_base64(std::string_view text);

}  // namespace spritebake
