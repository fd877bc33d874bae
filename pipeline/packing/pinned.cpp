#include "packing/pinned.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/parallel.hpp"
#include "image/image.hpp"
#include "packing/max_rects.hpp"
#include "packing/nesting.hpp"

namespace spritebake {
namespace {

// A spatial hash of the rectangles on one page, which must not overlap. Each rectangle is listed under the squares of a
// coarse grid that it touches, so a new one is tested only against its neighbours. Several squares may share a list, so
// a page with few rectangles needs little memory, however large it is.

class Occupancy {
 public:
  explicit Occupancy(size_t expected) : heads_(std::bit_ceil(2 * expected + 1)) {
    boxes_.reserve(expected);
    links_.reserve(4 * expected + 1);
    links_.emplace_back();
  }

  /// Adds the rectangle unless it overlaps an earlier one. Returns whether it was added.
  bool try_to_add(const Rect& box);

 private:
  struct Link {
    uint32_t box = UINT32_MAX;
    uint32_t next = 0;
  };

  static constexpr int square = 64;
  /// The hash step from one grid row to the next. It is odd, so that the squares of a column fall in different lists.
  static constexpr int row_step = 67;

  uint32_t& head(int row, int column) {
    return heads_[static_cast<size_t>(row * row_step + column) & (heads_.size() - 1)];
  }

  std::vector<Rect> boxes_;
  /// The first link of each list. Link 0 ends a list.
  std::vector<uint32_t> heads_;
  std::vector<Link> links_;
};

bool Occupancy::try_to_add(const Rect& box) {
  for (int row = box.y / square; row * square < box.bottom(); ++row) {
    for (int column = box.x / square; column * square < box.right(); ++column) {
      for (uint32_t link = head(row, column); link != 0; link = links_[link].next) {
        if (!intersect(box, boxes_[links_[link].box]).empty()) return false;
      }
    }
  }
  const auto number = static_cast<uint32_t>(boxes_.size());
  boxes_.push_back(box);
  for (int row = box.y / square; row * square < box.bottom(); ++row) {
    for (int column = box.x / square; column * square < box.right(); ++column) {
      uint32_t& first = head(row, column);
      if (links_[first].box == number) continue;
      links_.push_back({number, first});
      first = static_cast<uint32_t>(links_.size() - 1);
    }
  }
  return true;
}

// Adds many boxes to pages whose own boxes must stay where they are. Each free rectangle is handed whole to the skyline
// packer, so no box needs a search of all gaps. No box is turned.

class BulkFiller {
 public:
  BulkFiller(std::span<const Size> sizes, std::span<const size_t> boxes, const PageRules& rules)
      : rules_(rules), pool_(sizes, boxes), is_placed_(sizes.size()), smallest_(rules.room) {
    for (const size_t box : boxes) {
      smallest_ = {std::min(smallest_.w, sizes[box].w), std::min(smallest_.h, sizes[box].h)};
      widest_ = std::max(widest_, sizes[box].w);
      area_left_ += sizes[box].area();
    }
  }

  bool is_placed(size_t box) const { return is_placed_[box]; }

  /// Fills the gaps within the page's current size. Free rectangles overlap, so each round fills the largest ones that
  /// are disjoint, and the next round finds the space that is left.
  void fill_holes(PackedPage& page) {
    constexpr int most_rounds = 4;
    for (int round = 0; round < most_rounds && !pool_.empty(); ++round) {
      std::vector<Rect> holes = FreeSpace(page.size, smallest_, page.rectangles()).rectangles();
      std::ranges::sort(holes, std::greater(), [](const Rect& hole) { return std::pair(hole.size().area(), hole); });
      const size_t count_before = page.boxes.size();
      Occupancy used(holes.size());
      for (const Rect& hole : holes) {
        if (pool_.tallest_within(hole.size()) && used.try_to_add(hole)) fill(page, hole);
      }
      if (page.boxes.size() == count_before) return;
    }
  }

  /// Grows the page by a strip on the right and then one below.
  /// It aims at a square page that holds all remaining boxes.
  void enlarge(PackedPage& page) {
    const Size room = rules_.room;
    const auto area = static_cast<double>(page.size.area() + area_left_);
    const double height = std::clamp<double>(std::sqrt(area), page.size.h, room.h);
    const auto wanted = static_cast<int>(std::clamp<double>(area / height, page.size.w, room.w));
    const int width = std::min(rules_.rounded(wanted), room.w);
    fill(page, {page.size.w, 0, width - page.size.w, page.size.h});
    fill(page, {0, page.size.h, width, room.h - page.size.h});

    // The remaining boxes did not fit below. Add strips of full height on the right, each about as wide as they need.
    for (bool has_grown = true; has_grown;) {
      const int left = page.size.w;
      const auto needed = static_cast<uint64_t>(widest_) + area_left_ / static_cast<uint64_t>(room.h);
      fill(page, {left, 0, static_cast<int>(std::min(needed, static_cast<uint64_t>(room.w - left))), room.h});
      has_grown = page.size.w > left;
    }
  }

 private:
  void fill(PackedPage& page, const Rect& room) {
    if (room.empty()) return;
    for (const PlacedBox& placed : fill_page(pool_, room.size())) {
      page.add({placed.box, placed.rect.moved(room.corner())});
      is_placed_[placed.box] = true;
      area_left_ -= placed.rect.size().area();
    }
  }

  PageRules rules_;
  BoxPool pool_;
  std::vector<bool> is_placed_;
  Size smallest_;
  int widest_ = 0;
  uint64_t area_left_ = 0;
};

/// Places the box sizes[i] for each i in `boxes`, which is in ascending order. It first fills the holes of `pages`, and
/// then enlarges the pages, both in the order given. Returns the boxes that found no room, in ascending order.
std::vector<size_t> fill_in_bulk(std::span<PackedPage* const> pages, std::span<const Size> sizes,
                                 std::span<const size_t> boxes, const PageRules& rules) {
  BulkFiller filler(sizes, boxes, rules);
  for (PackedPage* page : pages) filler.fill_holes(*page);
  for (PackedPage* page : pages) {
    filler.enlarge(*page);
    filler.fill_holes(*page);
  }
  std::vector<size_t> left(boxes.begin(), boxes.end());
  std::erase_if(left, [&](size_t box) { return filler.is_placed(box); });
  return left;
}

/// Placing one box looks at every gap, and makes more gaps. More boxes than this are placed in bulk instead, or the
/// time would grow with the square of their number.
constexpr size_t most_placed_singly = 1000;

struct OpenPage {
  PackedPage* page;
  Size room;
  /// No gap that is narrower or lower than this is of use.
  Size smallest;
  /// Whether the page's file changes anyway. If so, putting a box here adds no file to the game's next patch.
  bool changes;
  /// Caches the widest box of height `widest.h` that fits on the page.
  /// Boxes arrive sorted by height, so most of them need no scan of the free rectangles.
  Size widest = {};
  bool widest_may_turn = false;
  /// The page's free space. It is computed on first use, since a few new boxes usually fit on the first pages.
  std::optional<FreeSpace> known_space = {};

  FreeSpace& space() {
    if (!known_space) known_space.emplace(room, smallest, page->rectangles());
    return *known_space;
  }

  bool has_room_for(Size box, bool may_turn) {
    if (widest.h != box.h || widest_may_turn != may_turn) {
      widest = {0, box.h};
      widest_may_turn = may_turn;
      for (const Rect& gap : space().rectangles()) {
        widest.w = std::max({widest.w, gap.h >= box.h ? gap.w : 0, may_turn && gap.w >= box.h ? gap.h : 0});
      }
    }
    return box.w <= widest.w;
  }

  void add(const PlacedBox& placed) {
    space().occupy(placed.rect);
    page->add(placed);
    changes = true;
    widest = {};
  }
};

/// Puts the box in the gap that enlarges a page least. Ties prefer a page that changes anyway, then no rotation, then
/// the earlier page, then the topmost gap. Returns false if the box fits no gap.
bool fill_gap(std::span<OpenPage> pages, size_t box, Size upright, bool may_turn) {
  const auto lying = [&](bool turn) { return turn ? turned(upright) : upright; };
  using Score = std::tuple<size_t, bool, bool, size_t, int, int>;
  std::optional<Score> best;
  for (size_t i = 0; i < pages.size(); ++i) {
    if (best && *best < Score(0, false, false, i, 0, 0)) break;
    if (best && *best < Score(0, !pages[i].changes, false, i, 0, 0)) continue;
    if (!pages[i].has_room_for(upright, may_turn)) continue;
    const Rect extent = rect_of(pages[i].page->size);
    for (const Rect& room : pages[i].space().rectangles()) {
      for (const bool turned : {false, may_turn}) {
        const Size size = lying(turned);
        if (room.w < size.w || room.h < size.h) continue;
        const uint64_t growth = unite(extent, rect_of(size, room.corner())).size().area() - extent.size().area();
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

using PinCounts = std::map<int, size_t>;

bool has_changed(const PackedPage& page, const PinCounts& pinned_boxes) {
  return page.boxes.size() != pinned_boxes.at(page.number);
}

/// Prepares the pages to take the `homeless` boxes. It also sorts `homeless`, tallest first.
std::vector<OpenPage> open_pages(std::span<PackedPage> pages, const Boxes& boxes, std::vector<size_t>& homeless,
                                 const PageRules& rules, const PinCounts& pinned_boxes) {
  Size smallest = rules.room;
  for (const size_t box : homeless) {
    const auto [w, h] = boxes.sizes[box];
    smallest = {std::min({smallest.w, w, boxes.may_turn[box] ? h : w}),
                std::min({smallest.h, h, boxes.may_turn[box] ? w : h})};
  }
  std::vector<OpenPage> open;
  for (PackedPage& page : pages) {
    open.push_back({&page, rules.room, smallest, has_changed(page, pinned_boxes)});
  }
  std::ranges::stable_sort(homeless, std::greater(), [&](size_t box) { return boxes.sizes[box].h; });
  return open;
}

/// Puts the homeless boxes in the pages' gaps, ignoring groups. Returns the boxes that fit no gap.
std::vector<size_t> fill_gaps(std::span<PackedPage> pages, const Boxes& boxes, std::vector<size_t> homeless,
                              const PageRules& rules, const PinCounts& pinned_boxes) {
  if (homeless.empty() || pages.empty()) return homeless;
  if (homeless.size() > most_placed_singly) {
    std::vector<PackedPage*> by_preference;
    for (PackedPage& page : pages) by_preference.push_back(&page);
    std::ranges::stable_partition(by_preference, [&](PackedPage* page) { return has_changed(*page, pinned_boxes); });
    return fill_in_bulk(by_preference, boxes.sizes, homeless, rules);
  }
  std::vector<OpenPage> open = open_pages(pages, boxes, homeless, rules, pinned_boxes);
  std::vector<size_t> left;
  for (const size_t box : homeless) {
    if (!fill_gap(open, box, boxes.sizes[box], boxes.may_turn[box])) left.push_back(box);
  }
  std::sort(left.begin(), left.end());
  return left;
}

/// Adds all of the boxes to the page, or none.
bool add_whole(OpenPage& open, const Boxes& boxes, std::span<const size_t> group) {
  if (!open.has_room_for(boxes.sizes[group.front()], boxes.may_turn[group.front()])) return false;
  const PackedPage page_before = *open.page;
  const OpenPage before = open;
  const auto add = [&](size_t box) { return fill_gap({&open, 1}, box, boxes.sizes[box], boxes.may_turn[box]); };
  if (std::ranges::all_of(group, add)) return true;
  *open.page = page_before;
  open = before;
  return false;
}

/// Adds each group's boxes to one page: the page that holds the group's other members, or else the first with room for
/// all of them. Returns the boxes that found no room.
std::vector<size_t> fill_gaps_by_group(std::span<PackedPage> pages, const Boxes& boxes, std::vector<size_t> homeless,
                                       const PageRules& rules, const PinCounts& pinned_boxes) {
  std::unordered_map<size_t, size_t> homes;
  for (size_t i = 0; i < pages.size(); ++i) {
    for (const PlacedBox& placed : pages[i].boxes) homes.emplace(boxes.groups[placed.box], i);
  }
  std::vector<OpenPage> open = open_pages(pages, boxes, homeless, rules, pinned_boxes);
  // Groups that already have members on a page come first, since they have no choice of page.
  std::map<std::pair<bool, size_t>, std::vector<size_t>> groups;
  std::vector<size_t> singles;
  for (const size_t box : homeless) {
    const size_t group = boxes.groups[box];
    (group == Boxes::no_group ? singles : groups[{!homes.contains(group), group}]).push_back(box);
  }
  std::vector<size_t> left;
  size_t tried = 0;
  for (const auto& [key, members] : groups) {
    const bool has_home = !key.first;
    const std::span candidates = has_home ? std::span(open).subspan(homes.at(key.second), 1) : std::span(open);
    const auto takes = [&, all = std::span(members)](OpenPage& page) { return add_whole(page, boxes, all); };
    tried += members.size();
    if (tried <= 4 * most_placed_singly && std::ranges::any_of(candidates, takes)) continue;
    std::ranges::copy(members, std::back_inserter(has_home ? singles : left));
  }
  std::ranges::sort(singles);
  std::ranges::copy(fill_gaps(pages, boxes, singles, rules, pinned_boxes), std::back_inserter(left));
  std::ranges::sort(left);
  return left;
}

/// Returns the pinned pages with the homeless boxes in their gaps, followed by new pages for the boxes that
/// did not fit.
std::vector<PackedPage> with_boxes(const std::vector<PackedPage>& pinned, const Boxes& boxes,
                                   const std::vector<size_t>& homeless, const PageRules& rules,
                                   const PinCounts& pinned_boxes) {
  const auto completed = [&](auto fill) {
    std::vector<PackedPage> pages = pinned;
    const std::vector<size_t> left = fill(pages, boxes, homeless, rules, pinned_boxes);
    std::ranges::move(pack_boxes(boxes, left, rules), std::back_inserter(pages));
    return pages;
  };
  std::vector<PackedPage> pages = completed(fill_gaps);
  if (pinned.empty() || homeless.empty() || count_splits(boxes, pages) <= count_splits(boxes, pinned)) return pages;
  std::vector<PackedPage> by_group = completed(fill_gaps_by_group);
  return count_splits(boxes, by_group) < count_splits(boxes, pages) ? by_group : pages;
}

std::vector<PackedPage> with_nested(std::vector<PackedPage> pages, const Boxes& boxes, std::span<const size_t> homeless,
                                    const PageRules& rules) {
  const std::vector<size_t> left = nest_into_gaps(pages, boxes, homeless, rules);
  std::ranges::move(nest_boxes(boxes, left, rules), std::back_inserter(pages));
  return pages;
}

Rect claimed_rect(const Claim& claim, const Boxes& boxes) {
  const Size size = boxes.sizes[claim.box];
  return rect_of(claim.turned ? turned(size) : size, claim.at);
}

/// Checks the claims on one page in order.
/// A claim becomes null if it extends past the page or overlaps an earlier claim that was accepted.
void drop_overlapping(std::vector<const Claim*>& claims, const Boxes& boxes, const PageRules& rules) {
  Occupancy occupancy(claims.size());
  std::optional<NestedPage> nested;
  if (!boxes.footprints.empty()) nested.emplace(rules.room, boxes.footprints.front()->front().margin);
  bool is_empty = true;
  bool is_full = false;
  const auto take = [&](const Claim& claim) {
    const Rect rect = claimed_rect(claim, boxes);
    if (!rules.holds(boxes.sizes[claim.box])) return is_full = is_empty && claim.at == Point{};
    if (!rules.holds({rect.right(), rect.bottom()})) return false;
    if (!nested) return occupancy.try_to_add(rect);
    const Footprint& footprint = (*boxes.footprints[claim.box])[rect.size() != boxes.sizes[claim.box] ? 1 : 0];
    if (!nested->is_free(footprint, claim.at)) return false;
    nested->add(footprint, claim.at);
    nested->keep();
    return true;
  };
  for (const Claim*& claim : claims) {
    if (is_full || !take(*claim)) claim = nullptr;
    is_empty = is_empty && claim == nullptr;
  }
}

}  // namespace

std::vector<bool> find_honoured(const Boxes& boxes, const PageRules& rules, std::span<const Claim> claims) {
  std::map<int, std::vector<const Claim*>> by_page;
  for (const Claim& claim : claims) by_page[claim.page].push_back(&claim);
  std::vector<std::vector<const Claim*>> pages;
  pages.reserve(by_page.size());
  for (auto& [number, on_page] : by_page) pages.push_back(std::move(on_page));
  parallel_for(pages.size(), [&](size_t page) { drop_overlapping(pages[page], boxes, rules); });
  std::vector<bool> is_honoured(boxes.sizes.size());
  for (const std::vector<const Claim*>& on_page : pages) {
    for (const Claim* claim : on_page) {
      if (claim != nullptr) is_honoured[claim->box] = true;
    }
  }
  return is_honoured;
}

std::vector<PackedPage> pack_pinned(const Boxes& boxes, const PageRules& rules, std::span<const Claim> claims,
                                    const std::map<int, size_t>& pinned_boxes) {
  std::map<int, PackedPage> kept;
  std::vector<bool> has_place(boxes.sizes.size());
  for (const Claim& claim : claims) {
    if (has_place[claim.box]) continue;
    has_place[claim.box] = true;
    kept.try_emplace(claim.page, PackedPage{claim.page}).first->second.add({claim.box, claimed_rect(claim, boxes)});
  }
  std::vector<PackedPage> shared;
  std::vector<PackedPage> own;
  for (auto& [number, page] : kept) (rules.holds(page.size) ? shared : own).push_back(std::move(page));
  std::vector<size_t> homeless;
  std::vector<size_t> oversize;
  for (size_t box = 0; box < has_place.size(); ++box) {
    if (!has_place[box]) (rules.holds(boxes.sizes[box]) ? homeless : oversize).push_back(box);
  }

  std::vector<PackedPage> pages = boxes.footprints.empty() ? with_boxes(shared, boxes, homeless, rules, pinned_boxes)
                                                           : with_nested(shared, boxes, homeless, rules);
  for (const size_t box : oversize) pages.emplace_back().add({box, rect_of(boxes.sizes[box])});

  int number = 0;
  for (PackedPage& page : std::span(pages).subspan(shared.size())) {
    while (kept.contains(number)) ++number;
    page.number = number++;
  }
  std::ranges::move(own, std::back_inserter(pages));
  std::ranges::sort(pages, {}, &PackedPage::number);
  return pages;
}

}  // namespace spritebake
