// One picture from a rule, for a person to look at. It packs nothing and writes nothing.
#pragma once

#include <optional>

#include "engine/progress.hpp"
#include "engine/project.hpp"

namespace spritebake {

struct Picture {
  std::vector<Diagnostic> diagnostics;
  /// Absent if there was an error.
  std::optional<Image> image;
  std::vector<std::string> captions;
};

/// A request that only names something draws, from what the rule bakes: that sprite or loose image, that animation's
/// frames in a row, or the sprites under that name with a row for each folder. Any other request goes to the kind.
Picture draw_picture(const Project& project, const std::string& atlas, const DrawRequest& request, Progress& progress);

}  // namespace spritebake
