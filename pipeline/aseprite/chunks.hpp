// The chunks that can be read without knowing the rest of the file.
#pragma once

#include "aseprite/fields.hpp"

namespace spritebake::aseprite {

/// Each changes the entries that the chunk lists.
void read_palette(Fields& in, Palette& palette);
/// `brightest` is the highest value of a channel: 255 or 63.
void read_old_palette(Fields& in, int brightest, Palette& palette);

void read_tags(Fields& in, std::vector<Tag>& tags);
Slice read_slice(Fields& in);
void read_tileset(Fields& in, Depth depth, std::map<uint32_t, Tileset>& tilesets);

}  // namespace spritebake::aseprite
