// libGDX's pack.json: one object, in which keys and words need no quotes and a line's end stands for a comma.
#pragma once

#include "switching/old_settings.hpp"

namespace spritebake {

/// Sets each of the file's keys. Throws an Error at the first mistake.
void read_pack_json(const std::string& path, std::string_view bytes, OldSettings& settings);

/// The same for one list or object, which stands at `where`. What lies in it gets keys such as "KEY.0.path".
void read_lenient_value(const std::string& key, std::string_view text, const Position& where, OldSettings& settings);

}  // namespace spritebake
