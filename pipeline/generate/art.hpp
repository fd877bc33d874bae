// Generated frames, and how they reach the source folder.
#pragma once

#include <string>
#include <vector>

#include "base/disk.hpp"
#include "image/image.hpp"

namespace spritebake::generate {

/// The largest frames of which one edit takes a whole body's.
constexpr int body_side = 64;

struct ArtFile {
  /// Under the target folder, or empty if the target is this file itself.
  std::string name;
  Image image;
};

using Art = std::vector<ArtFile>;

/// Cuts square frames of one size down to `body_side` by one window, as near the middle as their pixels allow, so that
/// no frame moves against another. Returns false, and changes nothing, if no window holds them all.
bool crop_to_body(Art& frames);

/// Whether `path` is a file, or a folder with frames or folders in it. A stray file there must not pass for a result.
bool holds_art(Disk& disk, const std::string& path);

/// Makes `path` appear with all of its files or not at all, and syncs it.
void save_art(Disk& disk, const std::string& path, const Art& art);

}  // namespace spritebake::generate
