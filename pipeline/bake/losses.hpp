// What reducing pages to a palette costs each sprite, for `check` and the preview.
#pragma once

#include "bake/plan.hpp"
#include "bake/report.hpp"

namespace spritebake {

/// One for each page of the first scale that loses colours, in the first format that has `colors`. The cache keeps what
/// is found for a page.
std::vector<ReducedPage> find_reduced_pages(const AtlasPlan& plan, Workspace& work, bool with_exact_files);

}  // namespace spritebake
