#include "atlas/pinned.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "atlas/bulk_filler.hpp"
#include "atlas/free_space.hpp"
#include "atlas/occupancy.hpp"

namespace spritebake {
namespace {

/// Placing one box looks at every gap, and makes more gaps. More boxes than this are placed in bulk instead, or the
/// time would grow with the square of their number.
constexpr size_t most_placed_singly = 1000;

struct OpenPage {
  PackedPage* page;
  FreeSpace space;
  /// Whether its file changes anyway, so that a box put here adds nothing to a patch.
  bool changes;
  /// The widest box of that height for which it has room. Boxes come by height, so most need no look at the page.
  Size widest = {};

  bool has_room_for(Size box, bool may_turn) {
    if (widest.h != box.h) {
      widest = {0, box.h};
      for (const Rect& room : space.rectangles()) {
        widest.w = std::max({widest.w, room.h >= box.h ? room.w : 0, may_turn && room.w >= box.h ? room.h : 0});
      }
    }
    return box.w <= widest.w;
  }

  void add(const PlacedBox& placed) {
    page->add(placed);
    space.occupy(placed.rect);
    changes = true;
    widest = {};
  }
};

/// Puts the box where it enlarges a page least, then where it changes no further page, then nearest the top.
bool fill_gap(std::span<OpenPage> pages, size_t box, Size upright, bool may_turn) {
  const auto lying = [&](bool turn) { return turn ? turned(upright) : upright; };
  using Score = std::tuple<size_t, bool, bool, size_t, int, int>;
  std::optional<Score> best;
  for (size_t i = 0; i < pages.size(); ++i) {
    if (best && *best < Score(0, false, false, i, 0, 0)) break;
    if (!pages[i].has_room_for(upright, may_turn)) continue;
    const Rect extent = rect_of(pages[i].page->size);
    for (const Rect& room : pages[i].space.rectangles()) {
      for (const bool turned : {false, may_turn}) {
        const Size size = lying(turned);
        if (room.w < size.w || room.h < size.h) continue;
        const size_t growth = unite(extent, rect_of(size, room.corner())).size().area() - extent.size().area();
        const Score score(growth, !pages[i].changes, turned, i, room.y, room.x);
        if (!best || score < *best) best = score;
      }
    }
  }
  if (!best) return false;
  const auto [growth, untouched, turned, index, y, x] = *best;
  pages[index].add({box, rect_of(lying(turned), {x, y})});
  return true;
}

/// Returns the boxes that fit no gap.
std::vector<size_t> fill_gaps(std::span<PackedPage> pages, std::span<const Size> boxes, std::vector<size_t> homeless,
                              const PageRules& rules, const std::map<int, size_t>& pinned_boxes) {
  if (homeless.empty() || pages.empty()) return homeless;
  const auto changes = [&](const PackedPage* page) { return page->boxes.size() != pinned_boxes.at(page->number); };
  if (homeless.size() > most_placed_singly) {
    std::vector<PackedPage*> by_preference;
    for (PackedPage& page : pages) by_preference.push_back(&page);
    std::stable_partition(by_preference.begin(), by_preference.end(), changes);
    return fill_in_bulk(by_preference, boxes, homeless, rules);
  }
  const int side = rules.side;
  Size smallest{side, side};
  for (const size_t box : homeless) smallest = {std::min(smallest.w, boxes[box].w), std::min(smallest.h, boxes[box].h)};
  if (rules.may_turn) smallest.w = smallest.h = std::min(smallest.w, smallest.h);
  std::vector<OpenPage> open;
  for (PackedPage& page : pages) {
    open.push_back({&page, FreeSpace({side, side}, smallest, page.rectangles()), changes(&page)});
  }
  std::stable_sort(homeless.begin(), homeless.end(), [&](size_t a, size_t b) { return boxes[a].h > boxes[b].h; });
  std::vector<size_t> left;
  for (const size_t box : homeless) {
    if (!fill_gap(open, box, boxes[box], rules.may_turn)) left.push_back(box);
  }
  std::sort(left.begin(), left.end());
  return left;
}

}  // namespace

std::vector<PackedPage> pack_pinned(std::span<const Size> boxes, const PageRules& rules, std::span<const Claim> claims,
                                    const std::map<int, size_t>& pinned_boxes) {
  std::map<int, PackedPage> kept;
  std::vector<bool> has_place(boxes.size());
  Occupancy occupancy;
  for (const Claim& claim : claims) {
    const Size size = boxes[claim.box];
    const Rect rect = rect_of(claim.turned ? turned(size) : size, claim.at);
    if (has_place[claim.box] || rect.right() > rules.side || rect.bottom() > rules.side) continue;
    if (!occupancy.try_to_add(claim.page, rect)) continue;
    has_place[claim.box] = true;
    kept.try_emplace(claim.page, PackedPage{claim.page}).first->second.add({claim.box, rect});
  }
  std::vector<PackedPage> pages;
  pages.reserve(kept.size());
  for (auto& [number, page] : kept) pages.push_back(std::move(page));

  std::vector<size_t> homeless;
  for (size_t box = 0; box < boxes.size(); ++box) {
    if (!has_place[box]) homeless.push_back(box);
  }
  homeless = fill_gaps(pages, boxes, std::move(homeless), rules, pinned_boxes);

  int number = 0;
  for (PackedPage& page : pack_boxes(boxes, homeless, rules)) {
    while (kept.contains(number)) ++number;
    page.number = number++;
    pages.push_back(std::move(page));
  }
  std::sort(pages.begin(), pages.end(), [](const PackedPage& a, const PackedPage& b) { return a.number < b.number; });
  return pages;
}

}  // namespace spritebake
