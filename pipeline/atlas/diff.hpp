// How two bakes of one atlas differ, told from their files alone.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "atlas/manifest.hpp"

namespace spritebake {

struct BakedAtlas {
  Manifest manifest;
  /// Of the bytes that are really there, whatever the manifest says; with the manifest and provenance.json.
  FileTable files;
  /// Decodes one of them. Called from any thread.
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
  /// Sprites with another pivot or other borders, or whose frames in an animation have another duration or shift.
  std::vector<std::string> adjusted;
  /// Animations that are new, gone, or have other frames or another repeat count.
  std::vector<std::string> animations;
  /// Files that are new or have other bytes, and their size in all.
  std::vector<std::string> files_to_ship;
  uint64_t bytes_to_ship = 0;
  std::vector<std::string> files_removed;

  bool empty() const { return files_to_ship.empty() && files_removed.empty(); }
};

/// The fingerprint of each sprite, in the manifest's order. It decodes every page that is not lossy.
std::vector<uint64_t> fingerprints_of(const BakedAtlas& atlas);

/// Decodes only the pages that it must.
AtlasDiff diff_atlases(const BakedAtlas& before, const BakedAtlas& after);

}  // namespace spritebake
