// One picture from a rule, for a person to look at, and the file that holds it.
#pragma once

#include <optional>
#include <string>

#include "base/progress.hpp"
#include "platform/disk.hpp"
#include "project/project.hpp"
#include "sources/kind.hpp"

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
  /// How often it plays; 0 for ever.
  int repeat = 0;
  std::vector<std::string> captions;
};

/// How an animation is drawn.
enum class Motion : uint8_t { in_a_row, as_frames };

/// A request that only names something draws, from what the rule bakes: that sprite or loose image, that animation's
/// frames in a row, or the sprites under that name with a row for each folder. Any other request goes to the kind.
Picture draw_picture(const Project& project, const std::string& atlas, const DrawRequest& request, Motion motion,
                     Progress& progress);

struct PictureFile {
  std::string bytes;
  /// Such as "64x32".
  std::string summary;
};

/// A PNG or WebP file, with each pixel `scale` times as large. A picture with frames needs WebP.
PictureFile encode_picture(const Picture& picture, int scale, bool as_webp);

// Writing one picture to a path that the user gave, which may name a file that is theirs.

/// `bytes` is a PNG or WebP file, which is signed so that a later call knows it. Unless `force` is set, a file that
/// spritebake did not draw is an Error and stays as it is.
void write_picture(Disk& disk, const std::string& path, std::string bytes, bool force);

}  // namespace spritebake
