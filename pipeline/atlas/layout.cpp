#include "atlas/layout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <optional>
#include <utility>

#include "atlas/groups.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "packing/pinned.hpp"

namespace spritebake {
namespace {

constexpr size_t no_box = SIZE_MAX;
constexpr int no_page = -1;
constexpr size_t rank_count = 5;

/// Ranks a sprite's claim to its pinned place. Where two claims collide, the lower rank wins.
int rank_of(const Sprite& sprite, const Pin& pin) {
  const Size size = sprite.stored.size();
  if (size == pin.rect.size()) {
    if (!pin.shared || pin.shared == shared_digest(sprite) || (sprite.shape && pin.shared == sprite.shape->digest))
      return 0;
    return pin.shared == sprite.facts.pixels ? 1 : 2;  // the pin's digest may leave out the maps
  }
  return size.w <= pin.rect.w && size.h <= pin.rect.h ? 3 : 4;  // a sprite that grew may stay if there is room
}

/// Mixes a number's bits for use as a hash table key. This is the last step of SplitMix64, and is reversible.
uint64_t scattered(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

/// Returns each sprite's original: the index of the first sprite with the same identity.
/// Few sprites have the same pixels as another, so the identity is computed only for those that do.
std::vector<size_t> find_originals(std::span<const Sprite> sprites) {
  std::vector<size_t> originals(sprites.size());
  FirstIndices by_pixels(sprites.size());
  FirstIndices by_identity;
  for (size_t i = 0; i < sprites.size(); ++i) {
    const size_t first = originals[i] = by_pixels.add(sprites[i].facts.pixels, i);
    if (first == i) continue;
    by_identity.add(sprites[first].identity(), first);
    originals[i] = by_identity.add(sprites[i].identity(), i);
  }
  return originals;
}

/// Counts the distinct places that are pinned on each page.
class PlaceCounter {
 public:
  explicit PlaceCounter(size_t expected) : seen_(expected) {}

  void add(const Pin& pin) {
    const auto page = static_cast<uint64_t>(pin.page);
    const Digest place{page, scattered(scattered(page) ^ std::bit_cast<uint64_t>(pin.rect.corner()))};
    if (seen_.add(place, added_) == added_) ++counts_[pin.page];
    ++added_;
  }
  std::map<int, size_t> take() { return std::move(counts_); }

 private:
  FirstIndices seen_;
  size_t added_ = 0;
  std::map<int, size_t> counts_;
};

/// A pin table matched up with a list of sprites.
struct JoinedPins {
  /// Each sprite's pin, or null if it has none.
  std::vector<const Pin*> of;
  /// The number of distinct pinned places on each page.
  /// It also counts the pins of sprites that no longer exist, so it is empty only if there are no pins at all.
  std::map<int, size_t> places_per_page;
};

JoinedPins joined(std::span<const Sprite> sprites, const Pins& pins) {
  JoinedPins result;
  in_parallel({[&] { result.of = pins.of(sprites); },
               [&] {
                 PlaceCounter places(pins.size());
                 for (const auto& [name, pin] : pins) places.add(pin);
                 result.places_per_page = places.take();
               }});
  return result;
}

/// Builds a sprite's footprint for nesting. Its ink is the visible pixels, dilated by the gap between two
/// boxes. With `align`, the ink also fills each grid cell that the sprite draws on, so that no two sprites
/// share a compressed block.
Footprint footprint_of(const Shape& shape, bool turn, const AtlasSettings& settings) {
  const auto lying = [&](const Mask& mask) { return turn ? turned(mask, settings.anticlockwise) : mask; };
  const Mask visible = lying(shape.visible);
  const int gap = settings.padding + 2 * settings.extrude;
  const int margin =
      std::max(gap, settings.align > 1 ? round_up(settings.extrude, settings.align) + settings.align : 0);
  const auto with_reach = [&](int reach) {
    const Mask wide = spread(visible, reach);
    return reach == margin ? wide : crop(wide, grown(rect_of(wide.size()), margin - reach));
  };
  Mask ink = with_reach(gap);
  if (settings.align > 1) ink.add(with_whole_cells(with_reach(settings.extrude), settings.align, margin));
  return {ink, lying(pixels_under(shape.mesh, shape.visible.size())), margin};
}

// Turns sprites into the packer's boxes, and its result into places.
//
// A box is a sprite plus a gap on its right and below it. The gap is the padding plus the extrusion of both neighbours.
// The packer's room is larger than the page by the same gap, so no gap is left at a page's edge. There, texture
// clamping does the job of extrusion. With `align`, every box's size and position is a multiple of it.

class Arranger {
 public:
  Arranger(std::span<const Sprite> sprites, const AtlasSettings& settings, const JoinedPins& pins)
      : sprites_(sprites),
        settings_(settings),
        pins_(pins),
        gap_(settings.padding + 2 * settings.extrude),
        largest_(settings.largest_sprite()),
        rules_{{room_for(largest_.w), room_for(largest_.h)},
               settings.power_of_two,
               gap_ - settings.origin() - settings.far_margin(),
               settings.square,
               false,
               0,
               settings.align},
        sizes_(sprites.size()),
        originals_(find_originals(sprites)),
        has_twin_(sprites.size()) {
    for (size_t i = 0; i < sprites.size(); ++i) {
      if (originals_[i] != i) has_twin_[i] = has_twin_[originals_[i]] = true;
      if (!sprites[i].stored.empty()) sizes_[i] = box_for(lying(i, must_turn(i)));
    }
    footprints_.resize(settings.nests ? sprites.size() : 0);
    parallel_for(footprints_.size(), [&](size_t i) {
      if (originals_[i] != i || !sprites[i].shape) return;
      footprints_[i][0] = footprint_of(*sprites[i].shape, must_turn(i), settings);
      if (sprites[i].may_turn) footprints_[i][1] = footprint_of(*sprites[i].shape, !must_turn(i), settings);
    });
  }

  Layout arrange(const Animations& animations, Together together) {
    std::vector<size_t> groups;
    in_parallel({[&] {
                   groups = group_sprites({sprites_, sizes_, originals_, rules_, pins_.of}, animations, together);
                 },
                 [&] { staying(); }});
    const std::vector<bool>& stays = staying();
    Boxes boxes;
    const std::vector<size_t> box_of = make_boxes(groups, stays, boxes);
    PageRules rules = rules_;
    rules.favours_bytes = together != Together::none;
    rules.most_pages = pins_.places_per_page.empty() ? static_cast<size_t>(settings_.max_pages) : 0;
    const std::vector<PackedPage> pages =
        pack_pinned(boxes, rules, claims(box_of, boxes, stays), pins_.places_per_page);
    std::vector<Place> box_places(boxes.sizes.size());
    const Point origin{settings_.origin(), settings_.origin()};
    for (size_t page = 0; page < pages.size(); ++page) {
      for (const auto& [box, rect] : pages[page].boxes)
        box_places[box] = {static_cast<int>(page), rect.moved(origin).corner(), rect.size() != boxes.sizes[box]};
    }

    Layout layout{.places = std::vector<Place>(sprites_.size())};
    std::vector<Rect> reach(pages.size());
    // Equal sprites that have separate boxes but landed on the same page share one place.
    // A sprite that stays at its pin never moves to another's place, but other sprites may move to its place.
    FirstIndices on_page;
    const auto twin_on_page = [&](size_t i) {
      return has_twin_[i] ? on_page.add(hash_of(originals_[i], box_places[box_of[i]].page), i) : i;
    };
    for (size_t i = 0; i < sprites_.size(); ++i) {
      if (stays[i]) twin_on_page(i);
    }
    std::vector<bool> is_drawn(boxes.sizes.size());
    for (size_t i = 0; i < sprites_.size(); ++i) {
      if (box_of[i] == no_box) continue;
      const size_t box = box_of[stays[i] ? i : twin_on_page(i)];
      Place& place = layout.places[i] = box_places[box];
      place.rotated = place.rotated != must_turn(i);
      if (is_drawn[box]) continue;
      is_drawn[box] = true;
      layout.distinct.push_back(i);
      Rect& used = reach[static_cast<size_t>(place.page)];
      used = unite(used, place.covered(sprites_[i].stored.size()));
    }
    const int far = settings_.far_margin();
    for (size_t page = 0; page < pages.size(); ++page)
      layout.pages.push_back(
          {pages[page].number, settings_.page_for({reach[page].right() + far, reach[page].bottom() + far})});
    return layout;
  }

  /// How many pinned sprites keep both their size and their place.
  size_t count_unmoved() {
    const std::vector<bool>& stays = staying();
    size_t count = 0;
    for (size_t i = 0; i < stays.size(); ++i) count += stays[i] && has_pinned_size(i) ? 1U : 0U;
    return count;
  }

  /// How many sprites still have the size that their pin records. This is an upper bound on `count_unmoved`.
  size_t count_of_pinned_size() const {
    size_t count = 0;
    for (size_t i = 0; i < sprites_.size(); ++i) count += has_pinned_size(i) ? 1U : 0U;
    return count;
  }

 private:
  int room_for(int largest) const { return std::max((largest + gap_) / settings_.align, 1) * settings_.align; }
  Size lying(size_t i, bool turn) const { return turn ? turned(sprites_[i].stored.size()) : sprites_[i].stored.size(); }

  /// Whether the sprite fits on a page only when it is rotated. Its box is then rotated before the packer sees it.
  bool must_turn(size_t i) const {
    return sprites_[i].may_turn && !settings_.fits(lying(i, false), false) && settings_.fits(lying(i, true), false);
  }

  /// Returns the box length for a sprite of this length. It includes the gap, and is rounded up so that the extruded
  /// sprite shares no cell of the `align` grid with another.
  int aligned(int length) const {
    const int step = settings_.align;
    return std::max(round_up(length + gap_, step),
                    round_up(length + settings_.extrude, step) + round_up(settings_.extrude, step));
  }

  /// Returns the size of a sprite's box. The box fits the packer's room exactly when the sprite fits on a page.
  Size box_for(Size sprite) const {
    const Size room = rules_.room;
    if (!settings_.fits(sprite, false)) return {room.w + 1, room.h + 1};
    return {std::min(aligned(sprite.w), room.w), std::min(aligned(sprite.h), room.h)};
  }

  /// Returns the index of the box whose key is `make_key()`, and adds a box for sprite `i` if there is none.
  /// Only equal sprites can have the same key, so no key is computed for a sprite that has no duplicate.
  template <class MakeKey>
  size_t box_with_key(MakeKey make_key, size_t i, size_t group, FirstIndices& seen, Boxes& boxes) const {
    const size_t box = has_twin_[i] ? seen.add(make_key(), boxes.sizes.size()) : boxes.sizes.size();
    if (box < boxes.sizes.size()) return box;
    // A box that `box_for` clamped to the room must not be rotated, since it would then be too small for its gap.
    const Size size = lying(i, must_turn(i));
    boxes.add(sizes_[i],
              sprites_[i].may_turn && sizes_[i] == Size{aligned(size.w), aligned(size.h)} && rules_.holds(sizes_[i]),
              group);
    if (settings_.nests) boxes.footprints.push_back(&footprints_[originals_[i]]);
    return box;
  }

  const Pin& pin_of(size_t i) const { return *pins_.of[i]; }
  bool has_pinned_size(size_t i) const {
    return pins_.of[i] != nullptr && pin_of(i).rect.size() == sprites_[i].stored.size();
  }

  /// Pinned sprites share a box only if they are equal and are pinned to one place.
  Digest pinned_key(size_t i) const {
    const Pin& pin = pin_of(i);
    return hash_of("pinned", originals_[i], pin.page, pin.rect.corner(), pin.rotated);
  }

  /// Returns which sprites keep their pinned places.
  /// This is decided before boxes are shared and packed, so that neither a group nor a duplicate sprite can move them.
  const std::vector<bool>& staying() {
    if (!stays_) stays_ = find_staying();
    return *stays_;
  }

  std::vector<bool> find_staying() const {
    std::vector<bool> stays(sprites_.size());
    if (pins_.places_per_page.empty()) return stays;
    Boxes boxes;
    std::vector<size_t> box_of(sprites_.size(), no_box);
    FirstIndices seen;
    for (size_t i = 0; i < sprites_.size(); ++i) {
      stays[i] = !sprites_[i].stored.empty() && pins_.of[i] != nullptr;
      if (stays[i]) box_of[i] = box_with_key([&] { return pinned_key(i); }, i, Boxes::no_group, seen, boxes);
    }
    const std::vector<bool> is_honoured = find_honoured(boxes, rules_, claims(box_of, boxes, stays));
    for (size_t i = 0; i < sprites_.size(); ++i) stays[i] = stays[i] && is_honoured[box_of[i]];
    return stays;
  }

  /// Returns the index of each sprite's box.
  /// Equal sprites share a box, unless their groups or their pins separate them.
  std::vector<size_t> make_boxes(std::span<const size_t> groups, const std::vector<bool>& stays, Boxes& boxes) const {
    // Maps an original and a page to the first such sprite that stays at its pin.
    // The entry for `no_page` is the first such sprite on any page.
    std::map<std::pair<size_t, int>, size_t> hosts;
    for (size_t i = 0; i < sprites_.size(); ++i) {
      if (!stays[i] || !has_twin_[i]) continue;
      for (const int page : {pin_of(i).page, no_page}) hosts.emplace(std::pair(originals_[i], page), i);
    }
    const auto pinned_page = [&](size_t i) { return pins_.of[i] != nullptr ? pin_of(i).page : no_page; };
    // The page of each group's first pinned sprite.
    std::vector<int> group_homes(sprites_.size(), no_page);
    for (size_t i = 0; i < sprites_.size(); ++i) {
      if (groups[i] == Boxes::no_group || sizes_[i].area() == 0) continue;
      if (group_homes[groups[i]] == no_page) group_homes[groups[i]] = pinned_page(i);
    }
    const auto key_of = [&](size_t i) {
      if (stays[i]) return pinned_key(i);
      if (groups[i] == Boxes::no_group) {
        const auto host = hosts.find({originals_[i], no_page});
        return host != hosts.end() ? pinned_key(host->second) : hash_of(originals_[i], no_page, groups[i]);
      }
      const int page = pins_.of[i] != nullptr ? pin_of(i).page : group_homes[groups[i]];
      if (page == no_page) return hash_of(originals_[i], no_page, groups[i]);
      const auto host = hosts.find({originals_[i], page});
      return host != hosts.end() ? pinned_key(host->second) : hash_of(originals_[i], page);
    };
    std::vector<size_t> box_of(sprites_.size(), no_box);
    FirstIndices seen;
    for (size_t i = 0; i < sprites_.size(); ++i) {
      if (sizes_[i].area() > 0) box_of[i] = box_with_key([&] { return key_of(i); }, i, groups[i], seen, boxes);
    }
    return box_of;
  }

  /// Returns the claims of the sprites that `is_claiming` marks, best rank first. All of those sprites have pins.
  std::vector<Claim> claims(std::span<const size_t> box_of, const Boxes& boxes,
                            const std::vector<bool>& is_claiming) const {
    std::array<std::vector<Claim>, rank_count> by_rank;
    by_rank[0].reserve(pins_.places_per_page.empty() ? 0 : sprites_.size());
    for (size_t i = 0; i < sprites_.size(); ++i) {
      if (!is_claiming[i]) continue;
      const Pin& pin = pin_of(i);
      const Point at{pin.rect.x - settings_.origin(), pin.rect.y - settings_.origin()};
      const bool turn = pin.rotated != must_turn(i);
      if (turn && !boxes.may_turn[box_of[i]]) continue;
      if (std::min(at.x, at.y) < 0 || at.x % settings_.align != 0 || at.y % settings_.align != 0) continue;
      by_rank[static_cast<size_t>(rank_of(sprites_[i], pin))].push_back({box_of[i], pin.page, at, turn});
    }
    std::vector<Claim> all = std::move(by_rank[0]);
    for (const std::vector<Claim>& some : std::span(by_rank).subspan(1))
      all.insert(all.end(), some.begin(), some.end());
    return all;
  }

  std::span<const Sprite> sprites_;
  const AtlasSettings& settings_;
  const JoinedPins& pins_;
  int gap_;
  Size largest_;
  PageRules rules_;
  /// The size of each sprite's box.
  std::vector<Size> sizes_;
  /// Each sprite's original, which is the first sprite that is equal to it.
  std::vector<size_t> originals_;
  /// For each sprite, whether another sprite is equal to it.
  std::vector<bool> has_twin_;
  /// The footprints, by sprite index. Only originals have them, and the list is empty unless the atlas nests.
  std::vector<Footprints> footprints_;
  std::optional<std::vector<bool>> stays_;
};

/// Assigns each pinned page to the section that has the most sprites on it.
/// So one sprite that changes its section does not push the other sprites off the page.
std::map<int, std::string_view> sections_of_pages(std::span<const Sprite> sprites, const JoinedPins& pins) {
  std::map<std::pair<int, std::string_view>, size_t> counts;
  std::map<int, std::string_view> owners;
  for (size_t i = 0; i < sprites.size(); ++i) {
    if (pins.of[i] == nullptr) continue;
    const Sprite& sprite = sprites[i];
    const int page = pins.of[i]->page;
    std::string_view& owner = owners.emplace(page, sprite.section).first->second;
    const size_t count = ++counts[{page, sprite.section}];
    if (count > counts[{page, owner}]) owner = sprite.section;
  }
  return owners;
}

/// Lays out each section by itself, and then numbers all their pages together.
Layout arrange_sections(std::span<const Sprite> sprites, const AtlasSettings& settings, const JoinedPins& pins,
                        const Animations& animations, Together together) {
  struct Section {
    std::vector<size_t> indices;
    std::vector<Sprite> sprites;
    std::vector<const Pin*> pins;
    PlaceCounter places{0};
    Animations animations;
  };
  std::map<std::string_view, Section> sections;
  const std::map<int, std::string_view> owners = sections_of_pages(sprites, pins);
  for (size_t i = 0; i < sprites.size(); ++i) {
    Section& section = sections[sprites[i].section];
    section.indices.push_back(i);
    section.sprites.push_back(sprites[i]);
    const bool is_pinned = pins.of[i] != nullptr && owners.at(pins.of[i]->page) == sprites[i].section;
    section.pins.push_back(is_pinned ? pins.of[i] : nullptr);
    if (is_pinned) section.places.add(*pins.of[i]);
  }
  for (const auto& [name, frames] : animations) {
    for (const Frame& frame : frames)
      sections[std::ranges::lower_bound(sprites, frame.sprite, {}, &Sprite::name)->section].animations[name].push_back(
          frame);
  }

  // Until all pages are known, `Place::page` holds the page's number and not its index.
  Layout all{.places = std::vector<Place>(sprites.size())};
  int next_number = 0;
  for (auto& [name, section] : sections) {
    const JoinedPins own_pins{std::move(section.pins), section.places.take()};
    Layout part = Arranger(section.sprites, settings, own_pins).arrange(section.animations, together);
    for (Layout::Page& page : part.pages) {
      if (const auto owner = owners.find(page.number); owner == owners.end() || owner->second != name) {
        while (owners.contains(next_number)) ++next_number;
        page.number = next_number++;
      }
      all.pages.push_back(page);
    }
    for (size_t i = 0; i < part.places.size(); ++i) {
      Place& place = all.places[section.indices[i]] = part.places[i];
      if (place.page >= 0) place.page = part.pages[static_cast<size_t>(place.page)].number;
    }
    for (const size_t i : part.distinct) all.distinct.push_back(section.indices[i]);
  }
  std::ranges::sort(all.pages, {}, &Layout::Page::number);
  for (Place& place : all.places) {
    if (place.page < 0) continue;
    place.page = static_cast<int>(std::ranges::lower_bound(all.pages, place.page, {}, &Layout::Page::number) -
                                  all.pages.begin());
  }
  return all;
}

}  // namespace

Digest Sprite::identity() const {
  const Point inset = facts.box.empty() ? Point{} : Point{facts.box.x - stored.x, facts.box.y - stored.y};
  return hash_of("stored", facts.pixels, stored.size(), inset, may_turn, maps, shape ? shape->digest : Digest{});
}

uint64_t Layout::page_area() const {
  uint64_t area = 0;
  for (const Page& page : pages) area += page.size.area();
  return area;
}

Digest shape_key(std::span<const Sprite> sprites, const Pins& pins) {
  struct Traits {
    Size size;
    uint32_t original;
    int16_t rank;
    int16_t may_turn;
  };
  std::vector<size_t> originals;
  std::vector<const Pin*> pin_of;
  in_parallel({[&] { originals = find_originals(sprites); }, [&] { pin_of = pins.of(sprites); }});
  std::vector<Traits> traits;
  ByteWriter nested;
  traits.reserve(sprites.size());
  for (size_t i = 0; i < sprites.size(); ++i) {
    const int rank = pin_of[i] != nullptr ? rank_of(sprites[i], *pin_of[i]) : -1;
    if (const SharedShape& shape = sprites[i].shape; shape && shape->nests()) nested.put(shape->digest);
    traits.push_back({sprites[i].stored.size(), static_cast<uint32_t>(originals[i]), static_cast<int16_t>(rank),
                      sprites[i].may_turn});
  }
  return hash_of(hash_bytes(bytes_of(std::span(traits))), hash_bytes(nested.bytes()));
}

Layout lay_out(std::span<const Sprite> sprites, const AtlasSettings& settings, const Pins& pins,
               const Animations& animations) {
  const JoinedPins own_pins = joined(sprites, pins);
  Arranger whole(sprites, settings, own_pins);
  if (settings.optional_padding > 0 && !pins.empty()) {
    // If the optional padding would move pinned sprites, lay out without it.
    // Two neighbours then share one pixel of padding for their bleed, where each would have had its own.
    AtlasSettings tight = settings;
    tight.padding -= std::exchange(tight.optional_padding, 0);
    const size_t unmoved = whole.count_unmoved();
    if (unmoved < whole.count_of_pinned_size() && Arranger(sprites, tight, own_pins).count_unmoved() > unmoved)
      return lay_out(sprites, tight, pins, animations);
  }
  const auto arrange = [&](Together together) {
    return settings.separates() ? arrange_sections(sprites, settings, own_pins, animations, together)
                                : whole.arrange(animations, together);
  };
  Layout layout = arrange(settings.together.value_or(Together::animations));
  const bool has_too_many = settings.max_pages > 0 && std::ssize(layout.pages) > settings.max_pages;
  // If there are too many pages, pack again without groups.
  // That overrides an explicit `together` only when the limit is one page, because a single page splits no group.
  return has_too_many && (!settings.together || settings.max_pages == 1) ? arrange(Together::none) : layout;
}

}  // namespace spritebake
