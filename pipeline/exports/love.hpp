// atlas.lua: a module for LÖVE that makes a quad for each sprite, and draws sprites and animations.
#pragma once

#include "exports/exporter.hpp"

namespace spritebake {

std::vector<ExportedFile> write_love(const ExportRequest& request);

}  // namespace spritebake
