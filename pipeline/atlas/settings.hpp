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
  /// If there is one, even an empty one, the scale's files lie in the atlas's own folder and have it in their names.
  std::optional<std::string> suffix;
};

struct AtlasSettings {
  Size max_size{2048, 2048};
  Size min_size{1, 1};
  int padding = 1;
  /// How much of `padding` only an export's default of `bleed` asked for. Pinned sprites do without it, and stay.
  int optional_padding = 0;
  Trim trim = Trim::on;
  Compression compression = Compression::standard;
  bool rotate = false;
  /// The way that a rotated sprite is turned.
  bool anticlockwise = false;
  int extrude = 0;
  bool bleed = false;
  bool premultiply = false;
  bool power_of_two = false;
  int multiple_of = 1;
  /// 0 for any number.
  int max_pages = 0;
  /// Each page is written in all of them. The first is its `file`, and the others its alternatives.
  std::vector<PageFormat> formats = std::vector<PageFormat>(1);
  /// The words of those that have the key "flip", be it true or false.
  std::set<std::string_view> formats_that_state_flip;
  /// Whether a PNG page of few colours gets a palette.
  bool indexed = true;
  std::vector<AtlasScale> scales = std::vector<AtlasScale>(1);
  /// The resolution that the art is drawn at.
  double source_scale = 1;
  /// Absent unless the rule says it. See `filter_at`.
  std::optional<ScaleFilter> filter;
  /// Absent unless the rule says it. Animations then stay whole, as long as `max_pages` allows.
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
  /// Or else the folders that have, each with a slash at its end. They take in those below them that are not listed.
  std::set<std::string, std::less<>> separate_folders;

  /// Whether `settings` keep some sprites lossless, on pages of their own.
  bool separates_lossless = false;
  /// The most vertices of a sprite's mesh, or 0 for no meshes.
  int mesh_vertices = 0;
  /// Whether sprites' boxes may overlap.
  bool nests = false;

  /// The size of a page whose sprites, with the border, reach this far.
  Size page_for(Size reach) const;
  Size largest_page() const;
  /// The longest side that a page can have in all its formats.
  int longest_side() const;
  /// Where the first sprite of a page lies, on both axes.
  int origin() const;
  /// The room that a page keeps after its last sprite.
  int far_margin() const { return border > 0 ? border + extrude : 0; }
  /// The largest sprite that a page holds unturned.
  Size largest_sprite() const;
  bool fits(Size sprite, bool may_turn) const;
  /// Whether the sprite can be stored at all, be it on a page of its own.
  bool can_store(Size sprite, bool may_turn) const;
  /// libGDX, which takes the anticlockwise turn, cannot stretch a turned nine-patch.
  bool may_turn(const SpriteSettings* sprite) const {
    return rotate && (sprite == nullptr || (!sprite->is_glyph && !(anticlockwise && sprite->borders)));
  }
  bool separates() const { return separates_lossless || separates_folders || !separate_folders.empty(); }
  /// Two files or names may share a page only if this is the same for both.
  std::string_view section_of(std::string_view path) const;
  bool hashes_page_names() const { return page_name.find("{hash}") != std::string::npos; }
};

/// Reports every mistake in the object, and keeps the default for a key that has one.
AtlasSettings read_atlas_settings(const Json& atlas, Diagnostics& diagnostics);

/// One number for both directions, or one for each, of at least `least`.
Size read_extent(const Json& value, int least);

/// true, false, "crop" or "crop_flush".
Trim read_trim(const Json& value);
double read_scale_factor(const Json& value);

int read_mesh_vertices(const Json& value);

/// Whether the text can be a part of a file's name on every system.
bool suits_file_names(std::string_view text);

/// `digest` is of the page's bytes. `map` names the companion map that it is, or is empty. `suffix` is its scale's.
std::string page_file_name(const AtlasSettings& settings, std::string_view atlas, int number, std::string_view suffix,
                           std::string_view map, const PageFormat& format, const Digest& digest);

/// What `{hash}` stands for.
std::string name_hash(const Digest& digest);

// What becomes of an atlas's lengths and paths at each of its scales.

/// Where the files of one scale lie.
struct ScalePlace {
  /// Empty for the first scale, and such as "0.5x" for the others. A lock knows the scale by it.
  std::string name;
  /// Within the atlas's folder. Empty for the first scale, and for one that has a suffix.
  std::string folder;
  std::string suffix;

  /// The path in the atlas's folder of one of this scale's files.
  std::string path_of(const std::string& file) const { return folder.empty() ? file : folder + "/" + file; }
  std::string manifest_path() const;
};

ScalePlace place_of_scale(const AtlasSettings& settings, size_t index);

/// Puts the suffix in place of "{suffix}", or else before the file's ending.
std::string with_suffix(std::string file, std::string_view suffix);

/// The product of two scales, in decimals as they were typed.
double scale_product(double a, double b);

/// The rule's filter. Without one it is nearest for a whole multiple, which repeats every pixel alike, and smooth for
/// any other scale, where nearest would drop or double lines.
ScaleFilter filter_at(const AtlasSettings& settings, double scale);

/// To the nearest whole number, halves away from zero. `whole` is positive.
int rounded_quotient(int64_t part, int64_t whole);

/// To the nearest pixel, halves away from zero, so that a mirrored shift stays mirrored.
int scaled_length(int length, double scale);
/// Each side is at least 1.
Size scaled_size(Size size, double scale);
/// For a sprite that is stretched from one size to another. If the borders left a middle, they still do.
Borders scaled_borders(const Borders& borders, Size from, Size to);

}  // namespace spritebake
