// The files with which a game composes looks and applies variants while it runs.
#pragma once

#include "exports/exporter.hpp"

namespace spritebake {

/// The text of a file in pipeline/runtime/.
std::string_view runtime_file(std::string_view name);

/// The files that the option "composer" of an entry of `export` asks for. Throws an Error if the export has no
/// language of its own and none is given, or if the atlas has nothing for a composer to do.
std::vector<ExportedFile> plan_composer(const Exporter& exporter, const Json& entry, bool has_run_time_part);

/// An image with each colour that any variant swaps in its first row, and what a variant makes of those in the
/// variant's row. The manifest outlives the file.
ExportedFile plan_variant_lookup(const Manifest& manifest);

}  // namespace spritebake
