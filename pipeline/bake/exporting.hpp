// The export stage: the files that the rule's `export` asks for.
#pragma once

#include "engine/rule.hpp"
#include "exports/exporter.hpp"

namespace spritebake {

/// Reports each export that cannot be written, and leaves it out.
std::vector<ExportedFile> write_exports(const Rule& rule, const Manifest& manifest, Diagnostics& diagnostics);

}  // namespace spritebake
