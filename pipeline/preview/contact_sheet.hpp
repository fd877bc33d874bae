// Draws an atlas's sprites on one picture, in the natural order of their names. Each is labelled with its name, or with
// the end of a long name.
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

/// Call `arrange`, `follow` and `png` in that order, with manifests that have the same sprites.
class ContactSheet {
 public:
  explicit ContactSheet(Disk& disk) : disk_(disk) {}

  /// Lays out the grid, with cells that fit nine sprites in ten. Larger sprites are shrunk to fit. Sprites past the
  /// sheet's last row are left out.
  void arrange(const Manifest& manifest);
  /// Updates each tile's key from its sprite's fingerprint. Returns a key that changes whenever the picture may change.
  Digest follow(const Manifest& manifest, std::span<const uint64_t> fingerprints);
  /// Returns the PNG file. A page is decoded only if one of its sprites must be drawn and is not in `fitted_`.
  std::string png(const Manifest& manifest, const ShippedAtlas& shipped);

 private:
  /// A sprite that is shown.
  struct Tile {
    size_t sprite = 0;
    /// Identifies the sprite's pixels as they are shown.
    Digest key;
  };
  struct Row {
    /// A digest of the row's sprite names, the room for a sprite and the number of columns.
    Digest labels;
    /// A digest of `labels` and the keys of the row's tiles.
    Digest key;
  };

  std::span<const Tile> tiles_of(size_t row) const;
  /// Adds the tiles of these rows to `fitted_`, unless it already has them.
  void fetch(std::span<const size_t> rows, const Manifest& manifest, const ShippedAtlas& shipped);
  /// Draws a tile and its label into the image of a row.
  void draw(const Tile& tile, const std::string& name, int column, Image& row);

  Disk& disk_;
  Size room_;
  Size cell_;
  int columns_ = 1;
  /// The tiles, in reading order.
  std::vector<Tile> tiles_;
  std::vector<Row> rows_;
  /// The rows of the last picture, deflated, with their keys. The footer follows them.
  std::vector<std::string> bands_;
  std::vector<Digest> band_keys_;
  /// The sprites, shrunk to fit their cells, and the set of keys that this store holds.
  std::optional<StoredPixels> fitted_;
  std::set<Digest> fitted_keys_;
};

}  // namespace spritebake
