// Says why a bake remade what it did, and where each sprite comes from.
#pragma once

#include "bake/report.hpp"
#include "bake/write.hpp"

namespace spritebake {

/// One line for each input, sprite, page and file. `earlier` is the last bake's inputs, if there is a record of one.
std::vector<std::string> explain(const std::optional<std::vector<Observation>>& earlier, const AtlasPlan& plan,
                                 const WrittenAtlas& written, std::span<const FileChange> changes, Workspace& work);

Origins find_origins(AtlasPlan& plan, Workspace& work);

}  // namespace spritebake
