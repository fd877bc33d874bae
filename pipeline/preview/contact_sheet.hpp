// An atlas's sprites on one picture, in the natural order of their names, each above the end of its name.
//
// The whole picture can take 256 MiB, so it is drawn and deflated a row of sprites at a time. The rows are kept, and a
// later picture draws only those that have changed.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "atlas/manifest.hpp"
#include "cache/pixel_store.hpp"
#include "publish/shipped.hpp"

namespace spritebake {

/// Its three functions are called in order, with manifests that have the same sprites.
class ContactSheet {
 public:
  explicit ContactSheet(Disk& disk) : disk_(disk) {}

  /// A sprite larger than nine in ten is shrunk to fit. Past the sheet's last row, it is left out.
  void arrange(const Manifest& manifest);
  /// Takes note of each sprite's pixels, and returns a key that changes whenever the picture may.
  Digest follow(const Manifest& manifest, std::span<const uint64_t> fingerprints);
  /// The file. It decodes only the pages that have a sprite which it must draw and has not kept.
  std::string png(const Manifest& manifest, const ShippedAtlas& shipped);

 private:
  /// A sprite that is shown.
  struct Tile {
    size_t sprite = 0;
    /// Stands for its pixels as they are shown.
    Digest key;
  };
  struct Row {
    /// Of its names and its measures.
    Digest labels;
    /// Of those and its tiles.
    Digest key;
  };

  std::span<const Tile> tiles_of(size_t row) const;
  /// Sees to it that `fitted_` has the tiles of these rows.
  void fetch(std::span<const size_t> rows, const Manifest& manifest, const ShippedAtlas& shipped);
  /// Into a row of sprites.
  void draw(const Tile& tile, const std::string& name, int column, Image& row);

  Disk& disk_;
  Size room_;
  Size cell_;
  int columns_ = 1;
  /// In reading order.
  std::vector<Tile> tiles_;
  std::vector<Row> rows_;
  /// The rows of the last picture, deflated, with their keys. The footer follows them.
  std::vector<std::string> bands_;
  std::vector<Digest> band_keys_;
  /// The sprites as they are shown, and the keys under which they are there.
  std::optional<StoredPixels> fitted_;
  std::set<Digest> fitted_keys_;
};

}  // namespace spritebake
