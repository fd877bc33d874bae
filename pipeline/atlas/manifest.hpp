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

/// By path in the atlas's folder.
using FileTable = std::map<std::string, FileFacts>;

struct Manifest {
  struct Page {
    std::string file;
    Size size;
    /// The file of its twin for each companion map.
    std::map<std::string, std::string> maps;
    /// Its file in each of the other formats, and the twins of that for each map.
    std::map<std::string, std::string> alternatives;
    std::map<std::string, std::map<std::string, std::string>> alternative_maps;
    /// As in the layout. It is not written, since a file's name holds it.
    int number = 0;
    /// The folder of art that `separate` gave this page to, such as "ui/", or empty. It is not written.
    std::string folder;
  };
  struct Tileset {
    std::string file;
    Size cell;
    /// Columns and rows.
    Size count;
    /// The extrusion around each cell, so the spacing is twice this.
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
    /// In the image `variant_lookup`.
    int row = 0;
  };

  struct Entry {
    std::string name;
    Place place;
    /// The stored part, within `size`.
    Rect box;
    Size size;
    SharedSettings settings;
    /// `fingerprint_of` its sources if the pages are lossy, since those cannot tell which sprites were repainted. Else
    /// 0.
    uint64_t fingerprint = 0;
    /// Null if it has none. Its vertices count from the corner of `box`.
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
  /// The kind's own section as JSON text, if it has one. It is written, and not read back.
  std::string section_name;
  std::string section;
  bool premultiply = false;
  int extrude = 0;
  /// The resolution of its pixels in a game: the atlas's scale times its `source_scale`.
  double scale = 1;
  /// The paths of the further scales' manifests, if this is the first and any of those has a suffix.
  std::vector<std::string> scale_manifests;
  bool anticlockwise = false;
  std::map<std::string, Tileset> tilesets;
  /// The alternative formats that are premultiplied, if that is not as `premultiply` says for all.
  std::optional<std::vector<std::string>> premultiplied_alternatives;
  /// The fonts and the variants are written, and not read back.
  std::map<std::string, PlacedFont> fonts;
  std::map<std::string, Variant> variants;
  std::string variant_lookup;
  /// Whether sprites' boxes may overlap, so that each must be drawn by its mesh.
  bool is_nested = false;

  /// Null if there is no such sprite.
  const Entry* find(std::string_view name) const;
  /// What tells the sprite's page from the others across bakes: its file, or its index if a digest is in the file's
  /// name. Empty for a blank sprite.
  std::string page_id(const Entry& sprite) const;
  /// A sprite, from the pixels of its page or of a twin. If sprites are nested, it is what lies under its mesh.
  Patch cut_out(const Image& page, const Entry& sprite) const;
  /// Where a vertex of a sprite's mesh lies on its page.
  Point on_page(const Entry& sprite, Point vertex) const;

  /// The pages in all their formats, their twins and the tilesets.
  std::vector<std::string> image_files() const;
};

/// Stands for a sprite's size and visible pixels, apart from how it is stored. The second form adds one of its maps.
uint64_t fingerprint_of(const PatchFacts& sprite);
uint64_t fingerprint_of(uint64_t fingerprint, std::string_view map, const PatchFacts& pixels);

/// The values of "animations" and "sprites", which are nearly all of a manifest's text, and which a repaint leaves
/// alone.
struct ManifestLists {
  std::string animations;
  std::string sprites;
};

ManifestLists write_lists(const Manifest& manifest);
/// The lists stand for the manifest's own animations and sprites.
std::string write_manifest(const Manifest& manifest, const ManifestLists& lists);
/// Keys that it does not know are ignored. Throws an Error at the first mistake.
Manifest read_manifest(const Json& root);

Digest read_digest(const Json& value);

/// The value of a file's member "files".
std::string file_table_text(const FileTable& files);
/// A name that would lead out of the atlas's folder is an Error.
FileTable read_file_table(const Json& files);

/// Throws an Error unless the file's "format" is one that this release reads, which is any up to `newest`.
void check_format(const Json& root, int newest);

}  // namespace spritebake
