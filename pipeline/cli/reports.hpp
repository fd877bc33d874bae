// An atlas's report, in words and as JSON.
#pragma once

#include "bake/report.hpp"
#include "cli/command.hpp"

namespace spritebake {

/// "5,782 sprites on 4 pages (7.1 MB)".
std::string describe_atlas(const AtlasSummary& summary);
/// The one line that follows a bake.
std::string describe_bake(const AtlasReport& report, double seconds);
/// What a bake would do.
std::string describe_status(const AtlasReport& report);

/// Passes on the report's diagnostics and counters, and prints `line` after the atlas's name, then the reasons.
void show(const AtlasReport& report, std::string_view line, Console& console);

/// Failure if the console has heard of an error or a difference.
Exit exit_for(const Console& console);

}  // namespace spritebake
