// Tilesets: sheets whose cells keep their grid, each with its edge pixels repeated around it.
#pragma once

#include "atlas/manifest.hpp"
#include "sources/kind.hpp"

namespace spritebake {

/// Adds to the loose images each tileset's file and those of its maps, or replaces them if they are there.
/// Throws an Error if one is past the limits of an image.
void set_tileset_images(Description& description, int extrude);

Manifest::Tileset tileset_entry(const TilesetArt& tileset, std::span<const MapKind> maps, int extrude);

}  // namespace spritebake
