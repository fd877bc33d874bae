#include "exports/exporter.hpp"

#include <algorithm>
#include <cassert>
#include <set>
#include <vector>

namespace spritebake {

// Each is in the file of its engine.
using ExportPlan = std::vector<ExportedFile>(const ExportRequest& request);
ExportPlan plan_cpp, plan_godot, plan_libgdx, plan_love, plan_phaser, plan_pixi;

std::span<const Exporter> all_exporters() {
  static const std::vector<Exporter> exporters = {
      {"cpp", plan_cpp},  //
      {"godot", plan_godot}, {"libgdx", plan_libgdx, {"animation_suffix", "filter"}},
      {"love", plan_love},   {"phaser", plan_phaser},
      {"pixi", plan_pixi},
  };
  return exporters;
}

Manifest::Entry region_of_frame(const Manifest& manifest, const Frame& frame) {
  const Manifest::Entry* sprite = manifest.find(frame.sprite);
  assert(sprite != nullptr);
  Manifest::Entry region = *sprite;
  region.box.x += frame.dx;
  region.box.y += frame.dy;
  return region;
}

PagedRegions paged_regions(const Manifest& manifest) {
  assert(!manifest.pages.empty());
  PagedRegions regions;
  regions.pages.resize(manifest.pages.size());
  for (const Manifest::Entry& sprite : manifest.sprites) regions.pages[page_listing(sprite)].push_back(sprite);

  regions.animations = manifest.animations;
  std::set<std::string> moved;
  for (auto& [animation, frames] : regions.animations) {
    for (Frame& frame : frames) {
      if (frame.dx == 0 && frame.dy == 0) continue;
      Manifest::Entry region = region_of_frame(manifest, frame);
      region.name += fmt::format("{:+}{:+}", frame.dx, frame.dy);
      while (manifest.find(region.name) != nullptr) region.name += '+';
      frame = {region.name, frame.ms};
      if (moved.insert(region.name).second) regions.pages[page_listing(region)].push_back(region);
    }
  }
  return regions;
}

size_t page_listing(const Manifest::Entry& region) { return static_cast<size_t>(std::max(region.place.page, 0)); }

void need_a_page(const Manifest& manifest, std::string_view engine) {
  if (!manifest.pages.empty()) return;
  throw Error({}, fmt::format("{} cannot load an atlas that has no page", engine),
              "add a sprite that is not blank, or remove this export");
}

void need_png_pages(const AtlasSettings& settings, std::string_view engine) {
  if (settings.encoder == &png_encoder()) return;
  throw Error({}, fmt::format("{} cannot load {} pages", engine, settings.encoder->title),
              R"(set "image" to "png" in "atlas")");
}

}  // namespace spritebake
