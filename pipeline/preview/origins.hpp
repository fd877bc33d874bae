// What the output folder does not say about an atlas: where its sprites come from.
#pragma once

#include "base/json_text.hpp"
#include "engine/progress.hpp"
#include "engine/project.hpp"

namespace spritebake {

struct Origins {
  std::string kind;
  /// For each sprite, a list of its source files or, where those are many, of their folders.
  JsonMembers sources;
  std::vector<std::string> loose_images;
};

/// Describes the atlas again, from the cache's facts. If the sources have broken since the bake, it gives what it can.
Origins find_origins(const Project& project, const std::string& name, Progress& progress);

}  // namespace spritebake
