#pragma once

#include <string>
#include <string_view>

namespace spritebake {

/// Throws an Error about the file `name` if its text holds more than `limit` values. It builds none of them,
/// and leaves syntax errors to JsonFile.
void check_value_count(const std::string& name, std::string_view text, size_t limit);

}  // namespace spritebake
