// The adjust stage: joins the units, and applies the keys that every kind shares to their rows.
#pragma once

#include <span>

#include "adjust/rows.hpp"
#include "sources/rule.hpp"

namespace spritebake {

/// Joins the summaries into rows and applies the rule's shared keys. `summaries` has one entry for each unit, and
/// `survey` is the summary of the search for units. Mistakes in the rows go to the result's `diagnostics`.
Assembly assemble(const Rule& rule, const UnitReader& reader, const Section& section, std::string_view survey,
                  std::span<const std::string_view> summaries);

/// Adds the diagnostics that were `found` at one scale to `diagnostics`.
/// Each message gets the scale as a prefix, unless the atlas's only scale is 1.
void report_at_scale(const Diagnostics& found, double scale, const AtlasSettings& settings, Diagnostics& diagnostics);

}  // namespace spritebake
