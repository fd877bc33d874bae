// manifest.json: what a game reads. Keys are sorted and each sprite takes one line, so that diffs read well.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "atlas/layout.hpp"
#include "atlas/sprite.hpp"
#include "base/json.hpp"
#include "base/json_writer.hpp"
#include "fonts/metrics.hpp"
#include "image/recolor.hpp"

namespace spritebake {

constexpr const char* manifest_name = "manifest.json";
constexpr int manifest_format = 1;

struct FileFacts {
  uint64_t bytes = 0;
  Digest digest;

  bool operator==(const FileFacts&) const = default;
};

inline FileFacts facts_of_file(std::string_view bytes) { return {bytes.size(), hash_bytes(bytes)}; }

/// The size and digest of each file, by its path in the atlas's folder.
using FileTable = std::map<std::string, FileFacts>;

struct Manifest {
  struct Page {
    std::string file;
    Size size;
    /// For each companion map, the file that holds that map with this page's layout.
    std::map<std::string, std::string> maps;
    /// The page's file in each alternative format. `alternative_maps` has its map files, by format and then by map.
    std::map<std::string, std::string> alternatives;
    std::map<std::string, std::map<std::string, std::string>> alternative_maps;
    /// The page's number in the layout. It is not written to the manifest, since the file name holds it.
    int number = 0;
    /// The art folder that `separate` reserved this page for, such as "ui/", or empty.
    /// It is not written to the manifest.
    std::string folder;
  };
  struct Tileset {
    std::string file;
    Size cell;
    /// Columns and rows.
    Size count;
    /// The extrusion around each cell. The spacing between cells is twice this.
    int margin = 0;
    std::map<std::string, std::string> maps;
  };
  struct PlacedFont {
    FontMetrics metrics;
    /// One for each glyph.
    std::vector<Place> places;
  };

  /// A variant that is not baked, and that the game applies.
  struct Variant {
    std::vector<ColorSwap> swaps;
    Rgba tint = white_pixel;
    /// The variant's row in the image that `variant_lookup` names.
    int row = 0;
  };

  struct Entry {
    std::string name;
    Place place;
    /// The part of the sprite that the page stores, within the untrimmed `size`.
    Rect box;
    Size size;
    SharedSettings settings;
    /// If the pages are lossy, the `fingerprint_of` the sprite's source pixels, and otherwise 0.
    /// Lossy pages cannot show which sprites were repainted, so the manifest records it.
    uint64_t fingerprint = 0;
    /// Null if the sprite has no mesh. The vertices are relative to the top left corner of `box`.
    SharedMesh mesh;

    bool is_blank() const { return place.page < 0; }
    const SpriteSettings& own_settings() const;
  };

  std::vector<Page> pages;
  /// Sorted by name.
  std::vector<Entry> sprites;
  Animations animations;
  Repeats repeats;
  FileTable files;
  /// The key and the JSON text of the rule kind's own section, if it has one. They are written, but never read back.
  std::string section_name;
  std::string section;
  bool premultiply = false;
  int extrude = 0;
  /// The resolution at which a game sees these pixels: the atlas's scale times its `source_scale`.
  double scale = 1;
  /// The paths of the other scales' manifests. Only the first scale lists them, and only if one of them has a suffix.
  std::vector<std::string> scale_manifests;
  bool anticlockwise = false;
  std::map<std::string, Tileset> tilesets;
  /// The alternative formats that are premultiplied. It is absent if `premultiply` applies to all formats alike.
  std::optional<std::vector<std::string>> premultiplied_alternatives;
  /// The fonts and the variants are written, and not read back.
  std::map<std::string, PlacedFont> fonts;
  std::map<std::string, Variant> variants;
  std::string variant_lookup;
  /// Whether sprites' boxes may overlap, so that each must be drawn by its mesh.
  bool is_nested = false;

  /// Null if there is no such sprite.
  const Entry* find(std::string_view name) const;
  /// Identifies the sprite's page across bakes. The result is the page's file name, or the page's index if that name
  /// contains a content hash. It is empty for a blank sprite.
  std::string page_id(const Entry& sprite) const;
  /// Extracts a sprite from the image of its page, or of one of the page's companion maps.
  /// In a nested atlas, only the pixels under the sprite's mesh are kept.
  Patch cut_out(const Image& page, const Entry& sprite) const;
  /// Where a vertex of a sprite's mesh lies on its page.
  Point on_page(const Entry& sprite, Point vertex) const;

  /// Lists the image files: the pages in every format, the tilesets, and the maps of all those.
  std::vector<std::string> image_files() const;
};

/// Hashes a sprite's size and visible pixels, regardless of how it is stored.
/// The second overload adds one companion map to a fingerprint.
uint64_t fingerprint_of(const PatchFacts& sprite);
uint64_t fingerprint_of(uint64_t fingerprint, std::string_view map, const PatchFacts& pixels);

/// The JSON text of "animations" and "sprites". It is nearly all of a manifest, and a repaint does not change it.
struct ManifestLists {
  std::string animations;
  std::string sprites;
};

ManifestLists write_lists(const Manifest& manifest);
/// Returns the manifest's text. It uses `lists` in place of `manifest.animations` and `manifest.sprites`.
std::string write_manifest(const Manifest& manifest, const ManifestLists& lists);
/// Parses a manifest, ignoring unknown keys. Throws an Error at the first mistake.
Manifest read_manifest(const Json& root);

Digest read_digest(const Json& value);

/// Returns the JSON text of the member "files".
std::string file_table_text(const FileTable& files);
/// Parses the member "files". Throws an Error if a name would lead out of the atlas's folder.
FileTable read_file_table(const Json& files);

/// Throws an Error unless the file's "format" is one that this release reads, which is any up to `newest`.
void check_format(const Json& root, int newest);

}  // namespace spritebake
