// Says why a bake remade what it did, and where each sprite comes from.
#pragma once

#include "bake/report.hpp"
#include "bake/write.hpp"

namespace spritebake {

/// Returns one line for each changed input, rendered sprite, encoded page and changed file.
/// `earlier` holds the last bake's inputs, if there is a record of that bake.
std::vector<std::string> explain(const std::optional<std::vector<Observation>>& earlier, const AtlasPlan& plan,
                                 const WrittenAtlas& written, std::span<const FileChange> changes, Workspace& work);

Origins find_origins(AtlasPlan& plan, Workspace& work);

}  // namespace spritebake
