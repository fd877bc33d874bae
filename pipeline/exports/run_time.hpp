// Exports the files that a game needs to compose looks and apply variants at run time.
#pragma once

#include "exports/exporter.hpp"

namespace spritebake {

/// The text of a file in pipeline/runtime/.
std::string_view runtime_file(std::string_view name);

/// Plans the files that the option "composer" of an entry of `export` asks for. Throws an Error if the export has no
/// default language and the option names none, or if the atlas has nothing for a composer to do.
std::vector<ExportedFile> plan_composer(const Exporter& exporter, const Json& entry, bool has_run_time_part);

/// Plans the colour lookup image. Its first row holds every colour that any variant swaps.
/// Each variant's row holds that variant's replacements for those colours.
/// The manifest must outlive the returned file.
ExportedFile plan_variant_lookup(const Manifest& manifest);

}  // namespace spritebake
