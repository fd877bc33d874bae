// Updates a page's existing .meta file, in which Unity also stores the settings that users choose in its editor.
#pragma once

#include <string>
#include <string_view>

namespace spritebake {

/// The "tessellationDetail" that marks a sprite's outline as coming from our mesh, and not drawn by a user.
/// Unity preserves this value, and ignores it when the sprite has an outline.
constexpr std::string_view unity_mesh_mark = "0.015625";

/// Returns a simple name unquoted, as Unity writes it. Any other text is quoted, with YAML's escapes.
std::string yaml_string(std::string_view text);

/// The GUID near the top of a .meta file, or empty if it has none.
std::string_view unity_guid_in(std::string_view meta);

/// How many sprites the two files have in common.
size_t count_shared_sprites(std::string_view one, std::string_view other);

/// Returns `present` with the values that the rule decides taken from `fresh`. The GUID, the sprites' ids and all other
/// settings are kept, and so is the spelling of any value that is already right.
/// Throws an Error with no position if `present` is not the import settings of a texture.
std::string revise_unity_meta(std::string_view present, std::string_view fresh);

}  // namespace spritebake
