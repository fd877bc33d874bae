// Phaser's multi-atlas, and a file of animations for its animation loader.
#pragma once

#include "exports/exporter.hpp"

namespace spritebake {

std::vector<ExportedFile> write_phaser(const ExportRequest& request);

}  // namespace spritebake
