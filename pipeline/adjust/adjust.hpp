// The adjust stage: joins the units, and applies the keys that every kind shares to their rows.
#pragma once

#include <span>

#include "adjust/rows.hpp"
#include "sources/rule.hpp"

namespace spritebake {

/// `summaries` has one for each unit, and `survey` is that of the search for them. Every mistake is in the result.
Assembly assemble(const Rule& rule, const UnitReader& reader, const Section& section, std::string_view survey,
                  std::span<const std::string_view> summaries);

/// Passes on what was `found` at one scale, and names the scale unless the atlas has none but 1.
void report_at_scale(const Diagnostics& found, double scale, const AtlasSettings& settings, Diagnostics& diagnostics);

}  // namespace spritebake
