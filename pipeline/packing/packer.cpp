#include "packing/packer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>

#include "base/parallel.hpp"
#include "packing/max_rects.hpp"
#include "packing/squeeze.hpp"
#include "packing/strips.hpp"

namespace spritebake {

namespace {

using Pages = std::vector<PackedPage>;

/// A search tries other widths of page until about this many boxes have been placed.
constexpr size_t search_work = 30'000;

PackedPage cropped(std::span<const PlacedBox> boxes) {
  PackedPage page;
  for (const PlacedBox& placed : boxes) page.add(placed);
  return page;
}

Size final_size(const PackedPage& page, const PageRules& rules) {
  const Size size{rules.rounded(page.size.w), rules.rounded(page.size.h)};
  return rules.square ? Size{std::max(size.w, size.h), std::max(size.w, size.h)} : size;
}

/// Estimates a penalty for compressing badly, if the rules favour bytes. A box costs a tenth of its area unless another
/// box of the same height lies to its left at the same y. Such a pair is often two frames of an animation, which
/// deflate stores in little more than the space of one.
uint64_t cost_in_bytes(const PackedPage& page, const PageRules& rules) {
  if (!rules.favours_bytes) return 0;
  std::vector<Rect> boxes = page.rectangles();
  std::ranges::sort(boxes, {}, [](const Rect& box) { return std::tuple(box.y, box.h, box.x); });
  uint64_t alone = 0;
  for (size_t i = 0; i < boxes.size(); ++i) {
    if (i == 0 || boxes[i - 1].y != boxes[i].y || boxes[i - 1].h != boxes[i].h) alone += boxes[i].size().area();
  }
  return alone / 10;
}

/// Returns the page's area plus its `cost_in_bytes`.
/// A small penalty for unequal sides is added, so that a square page wins over a long strip that is barely smaller.
uint64_t cost(const PackedPage& page, const PageRules& rules) {
  const Size size = final_size(page, rules);
  const auto excess = static_cast<size_t>(std::abs(size.w - size.h));
  return size.area() + excess * excess / 64 + cost_in_bytes(page, rules);
}

/// Returns the number of pages and then their summed cost, so that fewer pages always compare as better.
std::pair<uint64_t, uint64_t> total_cost(std::span<const PackedPage> pages, const PageRules& rules) {
  uint64_t sum = 0;
  for (const PackedPage& page : pages) sum += cost(page, rules);
  return {pages.size(), sum};
}

/// A page's box indices in ascending order, their total area, and their greatest width and height.
struct Contents {
  explicit Contents(const PackedPage& page) {
    for (const PlacedBox& placed : page.boxes) {
      boxes.push_back(placed.box);
      area += placed.rect.size().area();
      largest = {std::max(largest.w, placed.rect.w), std::max(largest.h, placed.rect.h)};
    }
    std::sort(boxes.begin(), boxes.end());
  }

  std::vector<size_t> boxes;
  uint64_t area = 0;
  Size largest;
};

uint64_t area_of(std::span<const Size> sizes, std::span<const size_t> chosen) {
  uint64_t area = 0;
  for (const size_t box : chosen) area += sizes[box].area();
  return area;
}

/// The widths at which boxes of this area, none wider than `widest`, might make a good page within `room`.
std::vector<int> widths_to_try(uint64_t area, int widest, size_t tries, Size room, const PageRules& rules) {
  const auto square = static_cast<int>(std::sqrt(static_cast<double>(area)));
  const int least =
      std::max({widest, rules.square ? square : square * 2 / 3, static_cast<int>(area / static_cast<size_t>(room.h))});
  const int most = std::min(room.w, std::max({rules.square ? square * 5 / 4 : 2 * square, 2 * widest, least * 5 / 4}));
  std::vector<int> widths;
  for (int width = least; width <= most; width += std::max(1, (most - least) / static_cast<int>(tries))) {
    widths.push_back(width = std::min(rules.rounded(width), room.w));
  }
  return widths;
}

/// Tries each width, and returns the page with the lowest cost.
/// `fill` packs the boxes on a page of a given width, and returns nullopt if they do not all fit.
template <class Fill>
std::optional<PackedPage> cheapest_page(std::span<const int> widths, const PageRules& rules, Fill fill) {
  std::vector<std::optional<PackedPage>> tried(widths.size());
  std::vector<uint64_t> costs(widths.size());
  parallel_for(widths.size(), [&](size_t i) {
    tried[i] = fill(widths[i]);
    costs[i] = tried[i] ? cost(*tried[i], rules) : UINT64_MAX;
  });
  if (tried.empty()) return std::nullopt;
  return std::move(tried[static_cast<size_t>(std::ranges::min_element(costs) - costs.begin())]);
}

/// Repacks a page at other widths, and keeps the result if it costs less.
/// A page that is not full has a ragged last row or is a long strip, so another width may be better.
template <class Fill>
void reshape(PackedPage& page, std::span<const int> widths, const PageRules& rules, Fill refill) {
  std::optional<PackedPage> best = cheapest_page(widths, rules, refill);
  if (best && cost(*best, rules) < cost(page, rules)) page = std::move(*best);
}

/// Packs one page in level rows, from the tallest units that are left.
/// It retries with fewer units until all of them fit, so that no group is split.
PackedPage rows_of_whole_groups(std::span<const Size> sizes, GapFiller& rest, Size room) {
  uint64_t area = room.area();
  for (size_t attempt = 1;; ++attempt) {
    const std::vector<size_t> chosen = rest.first_boxes(area);
    BoxPool pool(sizes, chosen);
    std::vector<PlacedBox> placed = fill_page(pool, room);
    const bool is_one_unit = chosen.size() == rest.first_boxes(0).size();
    if (pool.empty() || is_one_unit) {
      return cropped(pool.empty() ? placed : pack_one_page(sizes, chosen, room).value_or(placed));
    }
    area = 0;
    for (const PlacedBox& one : placed) area += one.rect.size().area();
    area -= std::min(area, area * attempt / 400);
  }
}

Pages pack_in_rows(const Boxes& all, std::span<const size_t> boxes, const PageRules& rules) {
  const std::span<const Size> sizes = all.sizes;
  Pages pages;
  if (all.groups.empty()) {
    for (BoxPool pool(sizes, boxes); !pool.empty();) pages.push_back(cropped(fill_page(pool, rules.room)));
  } else {
    for (GapFiller rest(sizes, all.groups, boxes, false); !rest.empty();) {
      PackedPage& page = pages.emplace_back(rows_of_whole_groups(sizes, rest, rules.room));
      rest.remove(page.boxes);
      if (rest.empty()) break;
      for (const PlacedBox& placed : rest.fill(rules.room, page.rectangles())) page.add(placed);
    }
  }

  const Contents last(pages.back());
  const BoxPool on_last(sizes, last.boxes);
  const size_t tries = std::clamp<size_t>(search_work / last.boxes.size(), 4, 64);
  reshape(pages.back(), widths_to_try(last.area, last.largest.w, tries, rules.room, rules), rules, [&](int width) {
    BoxPool rest = on_last;
    PackedPage page = cropped(fill_page(rest, {width, rules.room.h}));
    return rest.empty() ? std::optional(std::move(page)) : std::nullopt;
  });
  return pages;
}

/// Packs with MaxRects. Much of the waste depends on which boxes end each row, so it also tries pages up to a twentieth
/// narrower. Each width is tried both from the top and from the left.
Pages pack_into_gaps(const Boxes& all, std::span<const size_t> boxes, const PageRules& rules) {
  const std::span<const Size> sizes = all.sizes;
  const auto room = [&](int width, bool sideways) {
    return sideways ? Size{rules.room.w, width} : Size{width, rules.room.h};
  };
  int longest = 0;
  for (const size_t box : boxes) longest = std::max({longest, sizes[box].w, sizes[box].h});
  const GapFiller fillers[] = {{sizes, all.groups, boxes, false}, {sizes, all.groups, boxes, true}};
  const size_t widths = std::clamp<size_t>(search_work / 2 / boxes.size(), 1, 8);
  std::vector<Pages> tried(2 * widths);
  parallel_for(tried.size(), [&](size_t i) {
    const bool sideways = i % 2 == 1;
    const int full = sideways ? rules.room.h : rules.room.w;
    const int width =
        std::max(std::min(longest, full), full - full / 20 * static_cast<int>(i / 2) / static_cast<int>(widths));
    for (GapFiller rest = fillers[i % 2]; !rest.empty();) {
      tried[i].push_back(cropped(rest.fill(room(width, sideways))));
      // The remaining groups fit on a page only when packed some other way, so give up this attempt.
      if (tried[i].back().boxes.empty()) return tried[i].clear();
    }
  });
  std::erase_if(tried, [](const Pages& pages) { return pages.empty(); });
  if (tried.empty()) return {};

  // The last page will be reshaped later, so estimate its cost from the area of its boxes.
  const auto promise = [&](const Pages& pages) {
    const uint64_t full = total_cost(std::span(pages).first(pages.size() - 1), rules).second;
    return std::pair(pages.size(), full + Contents(pages.back()).area * 102 / 100 + cost_in_bytes(pages.back(), rules));
  };
  Pages pages = std::move(*std::ranges::min_element(tried, {}, promise));
  const Contents last(pages.back());
  const size_t tries = std::clamp<size_t>(search_work / 2 / last.boxes.size(), 2, 16);
  for (const bool sideways : {false, true}) {
    const GapFiller on_last(sizes, {}, last.boxes, sideways);
    const int widest = sideways ? last.largest.h : last.largest.w;
    const Size limit = sideways ? turned(rules.room) : rules.room;
    reshape(pages.back(), widths_to_try(last.area, widest, tries, limit, rules), rules, [&](int width) {
      GapFiller rest = on_last;
      PackedPage page = cropped(rest.fill(room(width, sideways)));
      return rest.empty() ? std::optional(std::move(page)) : std::nullopt;
    });
  }
  return pages;
}

/// Packs the boxes without rotating any.
/// Level rows deflate best and take least time, so they are kept unless MaxRects saves a page or 1% of the area.
Pages pack_as_given(const Boxes& all, std::span<const size_t> boxes, const PageRules& rules) {
  Pages rows = pack_in_rows(all, boxes, rules);
  const auto [count, area] = total_cost(rows, rules);
  uint64_t covered = area;
  for (const PackedPage& page : rows) covered -= cost_in_bytes(page, rules);
  if (boxes.size() > search_work || covered * 98 <= area_of(all.sizes, boxes) * 100) return rows;
  Pages filled = pack_into_gaps(all, boxes, rules);
  return !filled.empty() && total_cost(filled, rules) < std::pair(count, area - area / 100) ? filled : rows;
}

/// Rows are most level when boxes have the same orientation. So this tries the rotatable boxes all in portrait, and
/// then all in landscape. Either result is used only if it beats rotating none.
Pages pack_with_turns(const Boxes& all, std::span<const size_t> boxes, const PageRules& rules) {
  Pages best = pack_as_given(all, boxes, rules);
  if (std::ranges::none_of(boxes, [&](size_t box) { return all.may_turn[box]; })) return best;
  for (const bool standing : {true, false}) {
    Boxes alike = all;
    for (const size_t box : boxes) {
      Size& size = alike.sizes[box];
      if (all.may_turn[box] && (size.w > size.h) == standing && rules.holds(turned(size))) size = turned(size);
    }
    Pages pages = pack_as_given(alike, boxes, rules);
    const auto rank = [&](const Pages& some) { return std::pair(count_splits(all, some), total_cost(some, rules)); };
    if (rank(pages) < rank(best)) best = std::move(pages);
  }
  return best;
}

/// Keeping groups together costs room, so this first packs without groups if the boxes might fit on one page.
/// Within this file, an empty `Boxes::groups` means that there are no groups.
Pages pack_groups(const Boxes& boxes, std::span<const size_t> chosen, const PageRules& rules) {
  const bool has_groups = std::ranges::any_of(chosen, [&](size_t box) { return boxes.groups[box] != Boxes::no_group; });
  if (!has_groups || area_of(boxes.sizes, chosen) <= rules.room.area()) {
    Pages pages = pack_with_turns({boxes.sizes, boxes.may_turn}, chosen, rules);
    if (count_splits(boxes, pages) == 0) return pages;
  }
  return pack_with_turns(boxes, chosen, rules);
}

}  // namespace

std::vector<Rect> PackedPage::rectangles() const {
  std::vector<Rect> all(boxes.size());
  std::ranges::transform(boxes, all.begin(), &PlacedBox::rect);
  return all;
}

int PageRules::rounded(int length) const {
  return power_of_two ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(length - margin))) + margin : length;
}

Pages pack_boxes(const Boxes& boxes, std::span<const size_t> chosen, const PageRules& rules) {
  if (chosen.empty()) return {};
  if (!rules.favours_bytes) {
    Pages pages = pack_groups(boxes, chosen, rules);
    return rules.most_pages > 0 && pages.size() > rules.most_pages ? squeeze(boxes, chosen, rules).value_or(pages)
                                                                   : pages;
  }
  const Strips strips(boxes, chosen, rules.room);
  std::vector<size_t> all(strips.boxes().sizes.size());
  std::iota(all.begin(), all.end(), 0);
  Pages pages = pack_groups(strips.boxes(), all, rules);
  strips.unpack(pages);

  // Strips pack less tightly than single boxes.
  // Do without them if they split a group, or cost a page or 3% of the area.
  const uint64_t wanted = area_of(boxes.sizes, chosen);
  const auto [splits, count, area] = rank_of(boxes, pages, rules);
  const bool has_fewest_pages = (pages.size() - 1) * rules.room.area() * 99 < wanted * 100;
  if (all.size() == chosen.size() || (splits == 0 && has_fewest_pages && area * 97 <= wanted * 100)) return pages;
  Pages plain = pack_groups(boxes, chosen, rules);
  const auto [plain_splits, plain_count, plain_area] = rank_of(boxes, plain, rules);
  return std::tuple(plain_splits, plain_count, plain_area * 103) < std::tuple(splits, count, area * 100) ? plain
                                                                                                         : pages;
}

std::optional<std::vector<PlacedBox>> pack_one_page(std::span<const Size> sizes, std::span<const size_t> chosen,
                                                    Size room) {
  if (area_of(sizes, chosen) > room.area()) return std::nullopt;
  BoxPool pool(sizes, chosen);
  if (std::vector<PlacedBox> placed = fill_page(pool, room); pool.empty()) return placed;
  if (chosen.size() > search_work) return std::nullopt;
  for (const bool sideways : {false, true}) {
    GapFiller rest(sizes, {}, chosen, sideways);
    if (std::vector<PlacedBox> placed = rest.fill(room); rest.empty()) return placed;
  }
  return std::nullopt;
}

std::optional<PackedPage> best_of_widths(uint64_t area, int widest, size_t tries, const PageRules& rules,
                                         const std::function<std::optional<PackedPage>(int width)>& fill) {
  std::vector<int> widths = tries > 1 ? widths_to_try(area, widest, tries - 1, rules.room, rules) : std::vector<int>();
  if (widths.empty())
    widths = {std::clamp(static_cast<int>(std::sqrt(static_cast<double>(area)) * 1.1), widest, rules.room.w)};
  PageRules by_area = rules;
  by_area.favours_bytes = false;
  return cheapest_page(widths, by_area, fill);
}

std::tuple<size_t, size_t, uint64_t> rank_of(const Boxes& boxes, std::span<const PackedPage> pages,
                                             const PageRules& rules) {
  uint64_t area = 0;
  for (const PackedPage& page : pages) area += final_size(page, rules).area();
  return {count_splits(boxes, pages), pages.size(), area};
}

size_t count_splits(const Boxes& boxes, std::span<const PackedPage> pages) {
  if (boxes.groups.empty() || pages.size() < 2) return 0;
  // The last page on which each group was met.
  std::vector<const PackedPage*> last_pages;
  size_t splits = 0;
  for (const PackedPage& page : pages) {
    for (const PlacedBox& placed : page.boxes) {
      const size_t group = boxes.groups[placed.box];
      if (group == Boxes::no_group) continue;
      if (group >= last_pages.size()) last_pages.resize(2 * group + 1);
      if (last_pages[group] != nullptr && last_pages[group] != &page) ++splits;
      last_pages[group] = &page;
    }
  }
  return splits;
}

}  // namespace spritebake
