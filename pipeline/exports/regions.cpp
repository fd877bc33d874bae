#include "exports/regions.hpp"

#include <algorithm>
#include <cassert>

namespace spritebake {
namespace {

const Manifest::Entry* region_named(const Manifest& manifest, const std::string& name) {
  const auto found = std::ranges::lower_bound(manifest.sprites, name, {}, &Manifest::Entry::name);
  return found != manifest.sprites.end() && found->name == name ? &*found : nullptr;
}

}  // namespace

Manifest::Entry region_of_frame(const Manifest& manifest, const Frame& frame) {
  const Manifest::Entry* sprite = region_named(manifest, frame.sprite);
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
      while (region_named(manifest, region.name) != nullptr) region.name += '+';
      frame = {region.name, frame.ms};
      if (moved.insert(region.name).second) regions.pages[page_listing(region)].push_back(region);
    }
  }
  return regions;
}

size_t page_listing(const Manifest::Entry& region) { return static_cast<size_t>(std::max(region.place.page, 0)); }

std::optional<Pivot> region_pivot(const Manifest::Entry& region) {
  return region.settings ? region.settings->pivot : std::nullopt;
}

std::optional<Borders> region_borders(const Manifest::Entry& region) {
  return region.settings ? region.settings->borders : std::nullopt;
}

void need_a_page(const Manifest& manifest, std::string_view engine) {
  if (!manifest.pages.empty()) return;
  throw Error({}, fmt::format("{} cannot load an atlas that has no page", engine),
              "add a sprite that is not blank, or remove this export");
}

}  // namespace spritebake
