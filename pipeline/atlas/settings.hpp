// The "atlas" object of a rule.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "atlas/sprite.hpp"
#include "base/hash.hpp"
#include "base/json.hpp"
#include "codecs/encoders.hpp"
#include "image/scale.hpp"

namespace spritebake {

inline int round_up(int length, int step) { return (length + step - 1) / step * step; }

/// Which sprites stay on one page.
enum class Together : uint8_t { animations, folders, none };

struct AtlasScale {
  double factor = 1;
  /// If the scale has a suffix, even an empty one, its files go in the atlas's own folder with the suffix
  /// in their names.
  std::optional<std::string> suffix;
};

struct AtlasSettings {
  Size max_size{2048, 2048};
  Size min_size{1, 1};
  int padding = 1;
  /// The part of `padding` that was added only because an export turned `bleed` on by default.
  /// The layout drops it if it would move pinned sprites.
  int optional_padding = 0;
  Trim trim = Trim::on;
  Compression compression = Compression::standard;
  bool rotate = false;
  /// The direction in which sprites are rotated.
  bool anticlockwise = false;
  int extrude = 0;
  bool bleed = false;
  bool premultiply = false;
  bool power_of_two = false;
  int multiple_of = 1;
  /// The most pages that the atlas may have, or 0 for no limit.
  int max_pages = 0;
  /// Each page is written in all of these formats. The first gives the page's `file`, and the others its alternatives.
  std::vector<PageFormat> formats = std::vector<PageFormat>(1);
  /// The names of the formats whose entry has the key "flip", whether it is true or false.
  std::set<std::string_view> formats_that_state_flip;
  /// Whether a PNG page of few colours gets a palette.
  bool indexed = true;
  std::vector<AtlasScale> scales = std::vector<AtlasScale>(1);
  /// The resolution that the art is drawn at.
  double source_scale = 1;
  /// Absent unless the rule sets it. `filter_at` supplies the default.
  std::optional<ScaleFilter> filter;
  /// Absent unless the rule sets it. By default each animation stays on one page, as long as `max_pages` allows.
  std::optional<Together> together;
  bool square = false;
  int align = 1;
  int border = 0;
  int trim_threshold = 0;
  /// Clear pixels that trimming leaves on each side, where the sprite has them.
  int trim_margin = 0;
  bool keeps_hidden_color = false;
  /// Whether a sprite that fits no page gets one of its own.
  bool own_pages = false;
  std::string page_name = "page-{page}";
  /// Whether each folder has pages of its own.
  bool separates_folders = false;
  /// Otherwise, the folders that have pages of their own, each with a trailing slash.
  /// A subfolder that is not listed shares the pages of the nearest listed folder above it.
  std::set<std::string, std::less<>> separate_folders;

  /// Whether the rule's `settings` mark some sprites as lossless, which puts them on pages of their own.
  bool separates_lossless = false;
  /// The most vertices of a sprite's mesh, or 0 for no meshes.
  int mesh_vertices = 0;
  /// Whether sprites' boxes may overlap.
  bool nests = false;

  /// Returns the size of a page whose contents, including the border, extend to `reach`.
  Size page_for(Size reach) const;
  Size largest_page() const;
  /// The longest side that a page can have in all its formats.
  int longest_side() const;
  /// The x and y at which sprites start on a page: the border and the extrusion, rounded up to `align`.
  int origin() const;
  /// The margin that a page keeps to the right of its sprites and below them.
  int far_margin() const { return border > 0 ? border + extrude : 0; }
  /// The size of the largest sprite that fits on a page without rotation.
  Size largest_sprite() const;
  bool fits(Size sprite, bool may_turn) const;
  /// Whether the sprite fits on a page, or on an oversize page of its own if `own_pages` allows that.
  bool can_store(Size sprite, bool may_turn) const;
  /// Whether a sprite may be rotated. A glyph may not. Nor may a nine-patch if rotation is anticlockwise, because
  /// libGDX uses that direction and cannot stretch a rotated nine-patch.
  bool may_turn(const SpriteSettings* sprite) const {
    return rotate && (sprite == nullptr || (!sprite->is_glyph && !(anticlockwise && sprite->borders)));
  }
  bool separates() const { return separates_lossless || separates_folders || !separate_folders.empty(); }
  /// Returns the section of a file's path or a sprite's name. Only sprites of the same section may share a page.
  std::string_view section_of(std::string_view path) const;
  bool hashes_page_names() const { return page_name.find("{hash}") != std::string::npos; }
};

/// Reads a rule's "atlas" object and reports every mistake in it. A key with a mistake keeps its default.
AtlasSettings read_atlas_settings(const Json& atlas, Diagnostics& diagnostics);

/// Reads a size, given as one number for both axes or as one for each. Each number must be at least `least`.
Size read_extent(const Json& value, int least);

/// Reads true, false, "crop" or "crop_flush".
Trim read_trim(const Json& value);
double read_scale_factor(const Json& value);

int read_mesh_vertices(const Json& value);

/// Whether the text can be a part of a file's name on every system.
bool suits_file_names(std::string_view text);

/// Returns a page's file name. `digest` is the hash of the page's bytes, and `suffix` is its scale's suffix.
/// `map` is the name of the companion map that the page holds, or is empty for the sprites' own page.
std::string page_file_name(const AtlasSettings& settings, std::string_view atlas, int number, std::string_view suffix,
                           std::string_view map, const PageFormat& format, const Digest& digest);

/// The text that replaces `{hash}` in a page's name.
std::string name_hash(const Digest& digest);

// The rest of this file works out an atlas's lengths and paths at each of its scales.

/// Where the files of one scale lie.
struct ScalePlace {
  /// The scale's name, such as "0.5x", which identifies it in the pin file. It is empty for the first scale.
  std::string name;
  /// The scale's subfolder of the atlas's folder. It is empty for the first scale, and for a scale that has a suffix.
  std::string folder;
  std::string suffix;

  /// The path in the atlas's folder of one of this scale's files.
  std::string path_of(const std::string& file) const { return folder.empty() ? file : folder + "/" + file; }
  std::string manifest_path() const;
};

ScalePlace place_of_scale(const AtlasSettings& settings, size_t index);

/// Replaces "{suffix}" in the file name by the suffix. Without that placeholder, the suffix goes before the extension.
std::string with_suffix(std::string file, std::string_view suffix);

/// Multiplies two scales. The result is rounded to nine decimals, so that it matches the numbers as they were typed.
double scale_product(double a, double b);

/// Returns the rule's filter if it sets one. The default for an integer scale is nearest, which repeats every pixel
/// equally. For any other scale it is smooth, since nearest would drop or double lines.
ScaleFilter filter_at(const AtlasSettings& settings, double scale);

/// Divides, and rounds to the nearest integer with halves away from zero. `whole` must be positive.
int rounded_quotient(int64_t part, int64_t whole);

/// Scales a length to the nearest pixel. Halves round away from zero, so that a mirrored offset stays mirrored.
int scaled_length(int length, double scale);
/// Scales a size. Each side of the result is at least 1.
Size scaled_size(Size size, double scale);
/// Scales the nine-slice borders of a sprite that is stretched from one size to another.
/// If the borders left a middle part, they still leave at least one pixel of it.
Borders scaled_borders(const Borders& borders, Size from, Size to);

}  // namespace spritebake
