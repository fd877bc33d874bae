// Draws one picture from a rule for a person to look at, and writes it to a file.
#pragma once

#include <optional>
#include <string>

#include "base/progress.hpp"
#include "platform/disk.hpp"
#include "project/project.hpp"
#include "sources/kind.hpp"

namespace spritebake {

struct PictureFrame {
  /// An index into the picture's `frame_images`.
  size_t image = 0;
  int ms = 0;
  /// The position of the frame's top left corner on the picture's `canvas`.
  Point at;
};

struct Picture {
  std::vector<Diagnostic> diagnostics;
  /// The still image. It is absent if there was an error, or if the picture is animated.
  std::optional<Image> image;
  /// The frames of an animated picture. `canvas` is the smallest size that holds every frame at its offset.
  std::vector<PictureFrame> frames;
  std::vector<Image> frame_images;
  Size canvas;
  /// How many times the animation plays, or 0 for ever.
  int repeat = 0;
  std::vector<std::string> captions;
};

/// How an animation is drawn.
enum class Motion : uint8_t { in_a_row, as_frames };

/// If the request has only a name, this draws what the rule bakes under that name. That is a sprite, a loose image, an
/// animation (laid out as `motion` says), or all sprites below that folder, with a row for each subfolder.
/// Any other request is drawn by the rule's kind.
Picture draw_picture(const Project& project, const std::string& atlas, const DrawRequest& request, Motion motion,
                     Progress& progress);

struct PictureFile {
  std::string bytes;
  /// A description for the user, such as "64x32".
  std::string summary;
};

/// Encodes the picture as PNG or WebP, enlarged `scale` times. An animated picture needs WebP.
PictureFile encode_picture(const Picture& picture, int scale, bool as_webp);

// The path of a picture comes from the user, and may name one of the user's own files.

/// Writes `bytes`, a PNG or WebP file, with a signature by which a later call recognises it.
/// Unless `force` is set, it throws an Error instead of replacing a file that spritebake did not draw.
void write_picture(Disk& disk, const std::string& path, std::string bytes, bool force);

}  // namespace spritebake
