// Revises a page's .meta file, which Unity rewrites with the settings that people choose there.
#pragma once

#include <string>
#include <string_view>

namespace spritebake {

/// The "tessellationDetail" of a sprite whose outline is our mesh. Unity keeps that value and has no use for it then,
/// so it tells such an outline from one that somebody drew.
constexpr std::string_view unity_mesh_mark = "0.015625";

/// A simple name as it is, as Unity writes it, and any other in quotes with YAML's escapes.
std::string yaml_string(std::string_view text);

/// The GUID near the top of a .meta file, or empty if it has none.
std::string_view unity_guid_in(std::string_view meta);

/// How many sprites the two files have in common.
size_t count_shared_sprites(std::string_view one, std::string_view other);

/// `present` with the values that a rule decides taken from `fresh`. Its GUID, its sprites' ids and every other setting
/// stay, and so does its spelling of a value that is right. Throws an Error, with no position, unless it is the import
/// settings of a texture.
std::string revise_unity_meta(std::string_view present, std::string_view fresh);

}  // namespace spritebake
