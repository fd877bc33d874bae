// PixiJS's spritesheets: a JSON hash for each page. The first links to the others and holds the animations.
#pragma once

#include "exports/exporter.hpp"

namespace spritebake {

std::vector<ExportedFile> write_pixi(const ExportRequest& request);

}  // namespace spritebake
