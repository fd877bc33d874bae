// The text atlas of libGDX, which Spine's runtimes read too.
#pragma once

#include "exports/exporter.hpp"

namespace spritebake {

std::vector<ExportedFile> write_libgdx(const ExportRequest& request);

}  // namespace spritebake
