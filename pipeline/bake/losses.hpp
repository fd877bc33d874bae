// Measures the quality that each sprite loses when its page is quantised to a palette.
// `check` and the preview use this.
#pragma once

#include "bake/plan.hpp"
#include "bake/report.hpp"

namespace spritebake {

/// Returns one entry for each page that loses colours.
/// Only the first scale and the first format that sets `colors` are examined. The result for each page is cached.
std::vector<ReducedPage> find_reduced_pages(const AtlasPlan& plan, Workspace& work, bool with_exact_files);

}  // namespace spritebake
