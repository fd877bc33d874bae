// An atlas in which every sprite has its place at each of its scales, and the images and the manifest that this gives.
#pragma once

#include "atlas/page.hpp"
#include "bake/measure.hpp"

namespace spritebake {

/// One scale of a plan, which outlives it.
struct ScalePlan {
  ScaleArt art;
  ScaleTable& table;
  ScalePlace place;

  std::span<const Sprite> sprites() const { return table.sprites.sprites; }
  /// Stands for a sprite's size, its visible pixels and its maps.
  uint64_t fingerprint(size_t sprite) const;
};

/// Its parts refer to each other, so it never moves.
struct AtlasPlan {
  AtlasPlan(Rule of_rule, Table earlier, Workspace& work, Diagnostics& diagnostics)
      : rule(std::move(of_rule)), table(std::move(earlier)), units(rule, table.units, work, diagnostics) {}

  const Rule rule;
  Table table;
  Describer units;
  /// In the rule's order.
  std::vector<ScalePlan> scales;
  /// The path and the text of the template of each entry of `export` that has one.
  std::map<const Json*, std::pair<std::string, std::string>> templates;

  // What it took to get here from the earlier table.

  /// For each scale.
  std::vector<Rendered> rendered;
  size_t layouts_packed = 0;
  bool is_reassembled = false;
  bool has_same_paths = false;
};

/// The images of one scale. For each format there are the pages and then their twins for each map. The loose images
/// come last.
class ScaleImages {
 public:
  explicit ScaleImages(const ScalePlan& scale);

  /// They are named by their paths in the atlas's folder.
  std::span<const PagePlan> all() const { return images_; }
  /// In all formats, and with the twins.
  size_t page_count() const { return page_count_; }
  /// Names the pages again, once the digest of each is known.
  void name_pages(std::span<const FileFacts> facts);
  /// The trimmed pixels that one of the images shows of a row.
  SharedPatch pixels(size_t image, size_t row, RecipePixels& source) const;

 private:
  const ScalePlan& scale_;
  std::vector<PagePlan> images_;
  size_t page_count_ = 0;
};

/// With no files, sprites or animations yet. `pages` has the facts of the pages and their twins if their names need
/// those, or is empty. Each page's `file` is in the rule's format number `format`, the first except for an export.
Manifest manifest_head(const ScalePlan& scale, std::span<const FileFacts> pages, size_t format);
/// Adds the sprites and the animations.
void add_lists(Manifest& manifest, const ScalePlan& scale, size_t format);
/// A digest of all that `add_lists` adds for the first format.
Digest lists_key(const ScalePlan& scale);

/// Sprites count once, and pages at every scale. It has no `page_bytes`.
AtlasSummary summarise(const AtlasPlan& plan);

}  // namespace spritebake
