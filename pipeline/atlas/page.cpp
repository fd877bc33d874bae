#include "atlas/page.hpp"

#include <algorithm>

namespace spritebake {
namespace {

void add_stamp(PagePlan& page, const Sprite& sprite, size_t index, Point at) {
  if (sprite.facts.box.empty()) return;
  const Rect rect = sprite.facts.box.moved({at.x - sprite.stored.x, at.y - sprite.stored.y});
  page.stamps.push_back({index, rect, sprite.facts.pixels});
}

}  // namespace

std::vector<PagePlan> plan_pages(std::span<const Sprite> sprites, const Layout& layout) {
  std::vector<PagePlan> pages;
  pages.reserve(layout.pages.size());
  for (const auto& [number, size] : layout.pages) pages.push_back({fmt::format("page-{}.png", number), size});
  for (const size_t index : layout.distinct) {
    const Place& place = layout.places[index];
    add_stamp(pages[static_cast<size_t>(place.page)], sprites[index], index, place.at);
  }
  // So that a page's key does not depend on its sprites' names.
  for (PagePlan& page : pages) {
    std::sort(page.stamps.begin(), page.stamps.end(), [](const Stamp& a, const Stamp& b) { return a.rect < b.rect; });
  }
  return pages;
}

PagePlan plan_loose_image(const Sprite& image, size_t index) {
  PagePlan page{image.name, image.facts.size};
  add_stamp(page, image, index, image.stored.corner());
  return page;
}

std::vector<Band> cut_into_bands(const PagePlan& page, int rows) {
  std::vector<Band> bands;
  for (int y = 0; y < page.size.h; y += rows) bands.push_back({{0, y, page.size.w, std::min(rows, page.size.h - y)}});
  for (size_t i = 0; i < page.stamps.size(); ++i) {
    const Rect& rect = page.stamps[i].rect;
    for (int band = rect.y / rows; band * rows < rect.bottom(); ++band) {
      bands[static_cast<size_t>(band)].stamps.push_back(i);
    }
  }
  for (Band& band : bands) {
    ByteWriter key;
    key.put("band", band.rows.size());
    for (const size_t i : band.stamps) key.put(page.stamps[i].rect.moved({0, -band.rows.y}), page.stamps[i].pixels);
    band.key = hash_bytes(key.bytes());
  }
  return bands;
}

Image draw_band(const PagePlan& page, const Band& band, std::span<const SharedPatch> pixels) {
  Image image(band.rows.size());
  for (const size_t i : band.stamps) {
    paste(image, pixels[i]->pixels, page.stamps[i].rect.moved({0, -band.rows.y}).corner());
  }
  return image;
}

}  // namespace spritebake
