// Says why a bake remade what it did.
#pragma once

#include <optional>

#include "engine/workspace.hpp"

namespace spritebake {

/// One line for each input that changed since `earlier`, each sprite and page that was not on record, and each file
/// that is written or removed.
std::vector<std::string> explain(const std::optional<BakeRecord>& earlier, Workspace& work,
                                 std::span<const FileChange> changes);

}  // namespace spritebake
