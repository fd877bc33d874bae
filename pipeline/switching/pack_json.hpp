// Reads libGDX's pack.json. It is one JSON object in a lenient syntax: keys and strings need no quotes, and a line
// break can replace a comma.
#pragma once

#include "switching/old_settings.hpp"

namespace spritebake {

/// Stores each of the file's keys in `settings`. Throws an Error at the first mistake.
void read_pack_json(const std::string& path, std::string_view bytes, OldSettings& settings);

/// Reads one list or object in the same syntax, and stores it under `key`. `where` is its position in the file.
/// Nested values get keys such as "KEY.0.path".
void read_lenient_value(const std::string& key, std::string_view text, const Position& where, OldSettings& settings);

}  // namespace spritebake
