// The script that hands one atlas to the page: its manifest, its changes, its origins and its images.
#pragma once

#include "base/json_writer.hpp"
#include "platform/files.hpp"
#include "publish/shipped.hpp"

namespace spritebake {

/// A script that calls `spritebake.FUNCTION` with the value of some JSON text.
std::string script_call(std::string_view function, const std::string& json);

/// Writes such a call of "atlas" for the open object `atlas`, to which it adds "images", one image at a time. The
/// images are data URLs, because a page opened from a file may not read back the pixels of another file.
void write_atlas_script(StagedFile& script, JsonWriter atlas, const ShippedAtlas& shipped, const Manifest& manifest);

}  // namespace spritebake
