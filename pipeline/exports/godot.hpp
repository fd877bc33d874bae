// Godot's text resources: an AtlasTexture for each sprite, and one SpriteFrames with every animation.
//
// They are in Godot 3's format, which Godot 4 also reads, and name pages by relative paths, so that the atlas's folder
// can lie anywhere in a project.
#pragma once

#include "exports/exporter.hpp"

namespace spritebake {

std::vector<ExportedFile> write_godot(const ExportRequest& request);

}  // namespace spritebake
