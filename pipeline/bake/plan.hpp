// A plan is an atlas in which every sprite has a place at each scale.
// The page images and the manifest are derived from it here.
#pragma once

#include "atlas/page.hpp"
#include "bake/measure.hpp"

namespace spritebake {

/// One scale of an AtlasPlan. The plan must outlive it.
struct ScalePlan {
  ScaleArt art;
  ScaleTable& table;
  ScalePlace place;

  std::span<const Sprite> sprites() const { return table.sprites.sprites; }
  /// Returns a digest of a sprite's size, its visible pixels and its maps.
  uint64_t fingerprint(size_t sprite) const;
};

/// The members refer to each other, so a plan must never be moved.
struct AtlasPlan {
  AtlasPlan(Rule of_rule, Table earlier, Workspace& work, Diagnostics& diagnostics)
      : rule(std::move(of_rule)), table(std::move(earlier)), units(rule, table.units, work, diagnostics) {}

  const Rule rule;
  Table table;
  Describer units;
  /// The scales, in the rule's order.
  std::vector<ScalePlan> scales;
  /// The path and the text of the template of each entry of `export` that has one.
  std::map<const Json*, std::pair<std::string, std::string>> templates;

  // The members below record the work that was needed to update the earlier table.

  /// One entry for each scale.
  std::vector<Rendered> rendered;
  size_t layouts_packed = 0;
  bool is_reassembled = false;
  bool has_same_paths = false;
};

/// The images of one scale, in order.
/// For each format, the sprite pages come first, and then the matching pages of each map. The loose images come last.
class ScaleImages {
 public:
  explicit ScaleImages(const ScalePlan& scale);

  /// Each image's `file` is its path within the atlas's folder.
  std::span<const PagePlan> all() const { return images_; }
  /// The number of pages in all formats, including the maps' pages.
  size_t page_count() const { return page_count_; }
  /// Names the pages again, once the digest of each is known.
  void name_pages(std::span<const FileFacts> facts);
  /// Returns the trimmed pixels of a row as they appear on the given image.
  SharedPatch pixels(size_t image, size_t row, RecipePixels& source) const;

 private:
  const ScalePlan& scale_;
  std::vector<PagePlan> images_;
  size_t page_count_ = 0;
};

/// Returns a manifest that has no files, sprites or animations yet. If page names contain digests, `pages` holds the
/// size and digest of every page, including the maps' pages; otherwise it is empty. `format` indexes the rule's formats
/// and selects the one that each page's `file` names. It is 0 except for an export.
Manifest manifest_head(const ScalePlan& scale, std::span<const FileFacts> pages, size_t format);
/// Adds the sprites and the animations.
void add_lists(Manifest& manifest, const ScalePlan& scale, size_t format);
/// A digest of all that `add_lists` adds for the first format.
Digest lists_key(const ScalePlan& scale);

/// Counts each sprite once, and the pages of every scale. Leaves `page_bytes` at 0.
AtlasSummary summarise(const AtlasPlan& plan);

}  // namespace spritebake
