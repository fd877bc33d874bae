#include "exports/regions.hpp"

#include <algorithm>
#include <cassert>
#include <set>

namespace spritebake {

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
  regions.animations_on.resize(manifest.pages.size());
  regions.blank_copies.resize(manifest.pages.size());
  std::set<std::pair<size_t, std::string>> copies;
  for (auto& [animation, frames] : regions.animations) {
    std::set<size_t> pages;
    for (const Frame& frame : frames) {
      if (const Manifest::Entry* sprite = manifest.find(frame.sprite); !sprite->is_blank())
        pages.insert(page_listing(*sprite));
    }
    const size_t home = pages.size() == 1 ? *pages.begin() : 0;
    if (pages.size() <= 1) regions.animations_on[home].push_back(animation);
    for (Frame& frame : frames) {
      Manifest::Entry region = region_of_frame(manifest, frame);
      const bool is_moved = frame.dx != 0 || frame.dy != 0;
      if (is_moved) {
        region.name += fmt::format("{:+}{:+}", frame.dx, frame.dy);
        while (manifest.find(region.name) != nullptr) region.name += '+';
        frame = {region.name, frame.ms};
        if (copies.emplace(page_listing(region), region.name).second)
          regions.pages[page_listing(region)].push_back(region);
      }
      if (region.is_blank() && home > 0 && copies.emplace(home, region.name).second)
        regions.blank_copies[home].push_back(region);
    }
  }
  return regions;
}

size_t page_listing(const Manifest::Entry& region) { return static_cast<size_t>(std::max(region.place.page, 0)); }

}  // namespace spritebake
