// A frame of TexturePacker's JSON formats, which PixiJS and Phaser both read.
#pragma once

#include "base/json_text.hpp"
#include "exports/exporter.hpp"

namespace spritebake {

std::string json_extent(Size size);
std::string json_rectangle(Rect rect);

/// All but the name and the nine-slice borders, which each engine spells in its own way.
JsonMembers json_frame(const Manifest::Entry& region);

/// Throws an Error if `name`, of a sprite or an animation as `noun` says, is one that `engine` keeps for itself.
void refuse_reserved_name(std::string_view engine, std::string_view noun, std::string_view name, const Words& reserved);

}  // namespace spritebake
