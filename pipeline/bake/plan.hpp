// An atlas in which every sprite has its place, at each of its scales.
#pragma once

#include "atlas/manifest.hpp"
#include "atlas/page.hpp"
#include "bake/measure.hpp"
#include "cache/record.hpp"
#include "sources/rule.hpp"

namespace spritebake {

struct ScalePlan {
  double scale = 1;
  /// Within the atlas's folder. Empty for the first scale.
  std::string folder;
  /// With the recipes, borders and shifts of this scale. Only the first has loose images besides the tilesets.
  Description description;
  /// The sprites, and after them the loose images.
  std::vector<Sprite> measured;
  Pins pins;
  Layout layout;
  std::vector<MeasuredMap> maps;

  std::span<const Sprite> sprites() const { return std::span(measured).first(description.sprites.size()); }
  /// The path in the atlas's folder of one of this scale's files.
  std::string path_of(const std::string& file) const { return folder.empty() ? file : folder + "/" + file; }
};

struct AtlasPlan {
  Rule rule;
  /// In the rule's order.
  std::vector<ScalePlan> scales;
  /// The path and the text of the template of each entry of `export` that has one.
  std::map<const Json*, std::pair<std::string, std::string>> templates;
};

/// The images of one scale. For each format there are the pages and then their twins for each map. The loose images
/// come last.
class ScaleImages {
 public:
  ScaleImages(const Rule& rule, const ScalePlan& scale);

  /// They are named by their paths in the atlas's folder.
  std::span<const PagePlan> all() const { return images_; }
  /// In all formats, and with the twins.
  size_t page_count() const {
    return scale_.layout.pages.size() * (1 + scale_.maps.size()) * rule_.atlas.formats.size();
  }
  /// Names the pages again, once the digest of each is known.
  void name_pages(std::span<const FileFacts> facts);
  /// The recipe that a placement shows, and what was measured of it.
  std::pair<const Node&, const PatchFacts&> source_of(size_t sprite) const;

 private:
  const Rule& rule_;
  const ScalePlan& scale_;
  std::vector<PagePlan> images_;
};

/// With no files yet. `pages` has the facts of the pages and their twins if their names need those, or is empty.
/// Each page's `file` is in the rule's format number `format`, which is the first except for an export.
Manifest make_manifest(const Rule& rule, const ScalePlan& scale, std::span<const FileFacts> pages = {},
                       size_t format = 0);
/// Those of the atlas's files that lie in the scale's folder, by their paths from there.
FileTable files_within(const ScalePlan& scale, const FileTable& files);

/// Sprites count once, and pages at every scale. It has no `page_bytes`.
AtlasSummary summarise(const AtlasPlan& plan);

// The scale stage: turns what a kind described into one description for each of the rule's scales.

/// Sets `scale`, `folder` and `description`. Reports what would be past a limit, and leaves that unscaled.
std::vector<ScalePlan> split_into_scales(Description description, const Rule& rule, Diagnostics& diagnostics);

/// Passes on what was `found` at one scale, and names the scale unless the atlas has none but 1.
void report_at_scale(const Diagnostics& found, double scale, const AtlasSettings& settings, Diagnostics& diagnostics);

}  // namespace spritebake
