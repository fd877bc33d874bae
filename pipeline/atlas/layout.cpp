#include "atlas/layout.hpp"

#include <unordered_map>

#include "atlas/packer.hpp"

namespace spritebake {

Digest Sprite::identity() const {
  const Point inset = facts.box.empty() ? Point{} : Point{facts.box.x - stored.x, facts.box.y - stored.y};
  return hash_of("stored", facts.pixels, stored.size(), inset);
}

bool fits_a_page(const Sprite& sprite, const AtlasSettings& settings) {
  return sprite.stored.w <= settings.max_size && sprite.stored.h <= settings.max_size;
}

Layout lay_out(std::span<const Sprite> sprites, const AtlasSettings& settings) {
  // A box is a sprite with the padding on its right and below it. The page grows by as much, so its edge needs none.
  const int padding = settings.padding;
  Layout layout;
  std::vector<Size> boxes;
  std::vector<size_t> first_equal(sprites.size());
  std::unordered_map<Digest, size_t, DigestHash> seen(sprites.size());
  for (size_t i = 0; i < sprites.size(); ++i) {
    first_equal[i] = seen.emplace(sprites[i].identity(), i).first->second;
    if (first_equal[i] != i || sprites[i].stored.empty()) continue;
    layout.distinct.push_back(i);
    boxes.push_back({sprites[i].stored.w + padding, sprites[i].stored.h + padding});
  }

  layout.places.resize(sprites.size());
  for (const PackedPage& page : pack_boxes(boxes, settings.max_size + padding)) {
    for (const PlacedBox& placed : page.boxes) {
      layout.places[layout.distinct[placed.box]] = {static_cast<int>(layout.pages.size()), placed.rect.corner()};
    }
    layout.pages.push_back({page.size.w - padding, page.size.h - padding});
  }
  for (size_t i = 0; i < sprites.size(); ++i) layout.places[i] = layout.places[first_equal[i]];
  return layout;
}

}  // namespace spritebake
