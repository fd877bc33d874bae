// What a bake can tell besides its result: why it remade what it did, and where each sprite comes from.
#pragma once

#include "bake/plan.hpp"

namespace spritebake {

/// One line for each input that changed since `earlier`, each sprite and page that was not on record, and each file
/// that is written or removed.
std::vector<std::string> explain(const std::optional<BakeRecord>& earlier, Workspace& work,
                                 std::span<const FileChange> changes);

Origins find_origins(const AtlasPlan& plan, ImageLibrary& images);

}  // namespace spritebake
