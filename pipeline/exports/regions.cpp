#include "exports/regions.hpp"

#include <algorithm>
#include <cassert>
#include <optional>
#include <set>

#include "base/natural_order.hpp"

namespace spritebake {
namespace {

/// Sorts sprites by name in natural order, and removes duplicates.
/// The order matters to loaders that make an animation from a sheet's frames as they are listed.
void sort_naturally(Listing& sprites) {
  std::vector<std::pair<std::string, const Manifest::Entry*>> keyed;
  keyed.reserve(sprites.size());
  for (const Manifest::Entry* sprite : sprites) keyed.emplace_back(natural_key(sprite->name), sprite);
  // The entries lie in one array, so equal keys keep the manifest's order.
  std::ranges::sort(keyed);
  sprites.clear();
  for (const auto& [key, sprite] : keyed) {
    if (sprites.empty() || sprites.back() != sprite) sprites.push_back(sprite);
  }
}

/// Returns the page that holds all the frames that are not blank, or nothing if they are on several pages.
std::optional<size_t> page_of_animation(const Manifest& manifest, const std::vector<Frame>& frames) {
  std::optional<size_t> page;
  for (const Frame& frame : frames) {
    const Manifest::Entry& sprite = *manifest.find(frame.sprite);
    if (sprite.is_blank()) continue;
    if (page && *page != page_listing(sprite)) return std::nullopt;
    page = page_listing(sprite);
  }
  return page.value_or(0);
}

}  // namespace

Manifest::Entry region_of_frame(const Manifest& manifest, const Frame& frame) {
  const Manifest::Entry* sprite = manifest.find(frame.sprite);
  assert(sprite != nullptr);
  Manifest::Entry region = *sprite;
  region.box.x += frame.dx;
  region.box.y += frame.dy;
  if ((frame.dx != 0 || frame.dy != 0) && !region.own_settings().marks.empty()) {
    SpriteSettings moved = region.own_settings();
    moved.marks = moved.marks.moved({frame.dx, frame.dy});
    region.settings = std::make_shared<const SpriteSettings>(moved);
  }
  return region;
}

PagedRegions paged_regions(const Manifest& manifest) {
  assert(!manifest.pages.empty());
  PagedRegions regions;
  for (Listing& sprites : listings_by_page(manifest)) {
    sort_naturally(sprites);
    std::vector<Manifest::Entry>& page = regions.pages.emplace_back();
    for (const Manifest::Entry* sprite : sprites) page.push_back(*sprite);
  }

  regions.animations = manifest.animations;
  regions.animations_on.resize(manifest.pages.size());
  regions.blank_copies.resize(manifest.pages.size());
  std::set<std::pair<size_t, std::string>> copies;
  for (auto& [animation, frames] : regions.animations) {
    const std::optional<size_t> page = page_of_animation(manifest, frames);
    const size_t home = page.value_or(0);
    if (page) regions.animations_on[home].push_back(animation);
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

std::vector<PageSheet> page_sheets(const Manifest& manifest) {
  assert(!manifest.pages.empty());
  std::vector<PageSheet> sheets;
  for (Listing& sprites : listings_by_page(manifest)) sheets.push_back({std::move(sprites), {}});
  for (const auto& animation : manifest.animations) {
    const std::optional<size_t> page = page_of_animation(manifest, animation.second);
    if (!page) continue;
    sheets[*page].animations.push_back(&animation);
    for (const Frame& frame : animation.second) {
      if (const Manifest::Entry* sprite = manifest.find(frame.sprite); sprite->is_blank())
        sheets[*page].sprites.push_back(sprite);
    }
  }
  for (PageSheet& sheet : sheets) sort_naturally(sheet.sprites);
  return sheets;
}

std::vector<Listing> listings_by_page(const Manifest& manifest) {
  std::vector<Listing> pages(manifest.pages.size());
  if (pages.empty()) return pages;
  for (const Manifest::Entry& sprite : manifest.sprites) pages[page_listing(sprite)].push_back(&sprite);
  return pages;
}

Pivot unity_pivot(const Manifest::Entry& sprite) {
  const Pivot pivot = sprite.own_settings().pivot.value_or(Pivot{0.5, 0.5});
  const Rect& box = sprite.box;
  return {(pivot.x * sprite.size.w - box.x) / box.w, (box.bottom() - pivot.y * sprite.size.h) / box.h};
}

std::string indices_text(const Mesh& mesh, std::string_view separator) {
  std::string text;
  for (const uint16_t index : mesh.triangles) text.append(text.empty() ? "" : separator).append(std::to_string(index));
  return text;
}

size_t page_listing(const Manifest::Entry& region) { return static_cast<size_t>(std::max(region.place.page, 0)); }

}  // namespace spritebake
