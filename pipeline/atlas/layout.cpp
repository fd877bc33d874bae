#include "atlas/layout.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/hash.hpp"
#include "packing/pinned.hpp"

namespace spritebake {
namespace {

constexpr size_t no_box = SIZE_MAX;

/// The lower, the better a sprite's right to its pinned place.
int rank_of(const Sprite& sprite, const Pin& pin) {
  const Size size = sprite.stored.size();
  if (size == pin.rect.size()) return !pin.shared || pin.shared == sprite.facts.pixels ? 0 : 1;
  return size.w <= pin.rect.w && size.h <= pin.rect.h ? 2 : 3;  // one that grew may stay if nothing is in its way
}

std::vector<Claim> claims_of(std::span<const Sprite> sprites, std::span<const size_t> box_of, const Pins& pins,
                             bool may_turn) {
  std::array<std::vector<Claim>, 4> by_rank;
  for (size_t i = 0; i < sprites.size(); ++i) {
    const auto pinned = pins.find(sprites[i].name);
    if (box_of[i] == no_box || pinned == pins.end()) continue;
    const Pin& pin = pinned->second;
    if (pin.rotated && !may_turn) continue;
    by_rank[static_cast<size_t>(rank_of(sprites[i], pin))].push_back(
        {box_of[i], pin.page, pin.rect.corner(), pin.rotated});
  }
  std::vector<Claim> claims;
  for (const std::vector<Claim>& some : by_rank) claims.insert(claims.end(), some.begin(), some.end());
  return claims;
}

std::map<int, size_t> places_per_page(const Pins& pins) {
  std::set<std::pair<int, Point>> places;
  std::map<int, size_t> counts;
  for (const auto& [name, pin] : pins) counts[pin.page] += places.emplace(pin.page, pin.rect.corner()).second ? 1U : 0U;
  return counts;
}

}  // namespace

Digest Sprite::identity() const {
  const Point inset = facts.box.empty() ? Point{} : Point{facts.box.x - stored.x, facts.box.y - stored.y};
  return hash_of("stored", facts.pixels, stored.size(), inset);
}

size_t Layout::page_area() const {
  size_t area = 0;
  for (const Page& page : pages) area += page.size.area();
  return area;
}

bool fits_a_page(const Sprite& sprite, const AtlasSettings& settings) {
  return std::max(sprite.stored.w, sprite.stored.h) <= settings.largest_side();
}

Layout lay_out(std::span<const Sprite> sprites, const AtlasSettings& settings, const Pins& pins) {
  // A box is a sprite with the gap to its neighbours on its right and below it: the padding, and the extrusion of both.
  // The page grows by as much, so its edge needs none. There a texture's clamping does what extrusion would.
  const int gap = settings.padding + 2 * settings.extrude;
  Layout layout;
  std::vector<Size> boxes;
  std::vector<size_t> box_of(sprites.size(), no_box);
  FirstIndices seen(sprites.size());
  for (size_t i = 0; i < sprites.size(); ++i) {
    if (sprites[i].stored.empty()) continue;
    box_of[i] = seen.add(sprites[i].identity(), boxes.size());
    if (box_of[i] < boxes.size()) continue;
    layout.distinct.push_back(i);
    boxes.push_back({sprites[i].stored.w + gap, sprites[i].stored.h + gap});
  }

  std::vector<Place> box_places(boxes.size());
  const std::vector<Claim> claims = claims_of(sprites, box_of, pins, settings.rotate);
  const auto final_size = [&](Size used) {
    return Size{settings.side_for(used.w - gap), settings.side_for(used.h - gap)};
  };
  const PageRules rules{settings.largest_side() + gap, settings.rotate, settings.power_of_two, gap};
  for (const PackedPage& page : pack_pinned(boxes, rules, claims, places_per_page(pins))) {
    for (const PlacedBox& placed : page.boxes) {
      box_places[placed.box] = {static_cast<int>(layout.pages.size()), placed.rect.corner(),
                                placed.rect.size() != boxes[placed.box]};
    }
    layout.pages.push_back({page.number, final_size(page.size)});
  }
  for (const size_t box : box_of) layout.places.push_back(box == no_box ? Place{} : box_places[box]);
  return layout;
}

}  // namespace spritebake
