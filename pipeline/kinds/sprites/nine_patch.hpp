// The sprites of an image file that is not cut: a still picture, a nine-patch or the frames of an animation.
#pragma once

#include "kinds/sprites/art_file.hpp"

namespace spritebake {

struct NinePatch {
  Borders borders;
  std::optional<Borders> content;
};

inline bool has_nine_patch_name(std::string_view path) {
  return path.size() > 6 && to_lower(path.substr(path.size() - 6)) == ".9.png";
}
/// What the marks in the image's outer ring say. Nothing unless that is all clear, black or red, with some black.
std::optional<NinePatch> read_nine_patch(const Image& image);

/// Runs on any thread, and throws an Error for a file that it cannot read. `frame_ms` is for frames with no duration.
FileArt read_picture(const ArtFile& file, int frame_ms, Sources& sources);

}  // namespace spritebake
