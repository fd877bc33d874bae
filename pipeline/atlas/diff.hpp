// Compares two bakes of one atlas, using only their output files.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "atlas/manifest.hpp"

namespace spritebake {

struct BakedAtlas {
  Manifest manifest;
  /// The size and digest of each file as it is on disk, whatever the manifest says.
  /// The table includes the manifest itself and provenance.json.
  FileTable files;
  /// Decodes one of the atlas's image files. It may be called from any thread.
  std::function<Image(const std::string& file)> image;
};

/// Every list is sorted.
struct AtlasDiff {
  std::vector<std::string> added;
  std::vector<std::string> removed;
  /// Sprites that look different, or have another size.
  std::vector<std::string> repainted;
  /// Sprites on another page or at another place.
  std::vector<std::string> moved;
  /// Sprites whose settings changed, such as the pivot or the borders, or whose mesh changed without a repaint.
  /// Also sprites whose frames in an animation have another duration or shift.
  std::vector<std::string> adjusted;
  /// Animations that are new, gone, or have other frames or another repeat count.
  std::vector<std::string> animations;
  /// The files that are new or whose bytes changed. `bytes_to_ship` is their total size.
  std::vector<std::string> files_to_ship;
  uint64_t bytes_to_ship = 0;
  std::vector<std::string> files_removed;

  bool empty() const { return files_to_ship.empty() && files_removed.empty(); }
};

/// The fingerprint of each sprite, in the manifest's order. It decodes every page that is not lossy.
std::vector<uint64_t> fingerprints_of(const BakedAtlas& atlas);

/// Compares two atlases. It decodes only the pages of sprites whose pixels may have changed.
AtlasDiff diff_atlases(const BakedAtlas& before, const BakedAtlas& after);

}  // namespace spritebake
