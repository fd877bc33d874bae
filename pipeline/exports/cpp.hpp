// atlas.hpp: the manifest as C++17 constants, so that a mistyped sprite fails the game's build.
#pragma once

#include "exports/exporter.hpp"

namespace spritebake {

std::vector<ExportedFile> write_cpp(const ExportRequest& request);

}  // namespace spritebake
