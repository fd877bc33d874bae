// One picture from a rule, for a person to look at. It packs nothing and writes nothing.
#pragma once

#include <optional>

#include "engine/progress.hpp"
#include "engine/project.hpp"

namespace spritebake {

struct PictureFrame {
  /// One of the picture's `frame_images`.
  size_t image = 0;
  int ms = 0;
  /// Where its corner lies on the picture's `canvas`.
  Point at;
};

struct Picture {
  std::vector<Diagnostic> diagnostics;
  /// Absent if there was an error, or if there are frames.
  std::optional<Image> image;
  /// An animation in motion, on the smallest canvas that holds every frame at its offset.
  std::vector<PictureFrame> frames;
  std::vector<Image> frame_images;
  Size canvas;
  std::vector<std::string> captions;
};

/// How an animation is drawn.
enum class Motion : uint8_t { in_a_row, as_frames };

/// A request that only names something draws, from what the rule bakes: that sprite or loose image, that animation's
/// frames in a row, or the sprites under that name with a row for each folder. Any other request goes to the kind.
Picture draw_picture(const Project& project, const std::string& atlas, const DrawRequest& request, Motion motion,
                     Progress& progress);

}  // namespace spritebake
