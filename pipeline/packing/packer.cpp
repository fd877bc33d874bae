#include "packing/packer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "base/parallel.hpp"
#include "packing/max_rects.hpp"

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

/// The area, and a little for the longer side, so that a square wins over a strip that is barely smaller.
size_t cost(Size used, const PageRules& rules) {
  const Size page{rules.rounded(used.w), rules.rounded(used.h)};
  const auto excess = static_cast<size_t>(std::abs(page.w - page.h));
  return page.area() + excess * excess / 64;
}

/// The count of pages first.
std::pair<size_t, size_t> total_cost(std::span<const PackedPage> pages, const PageRules& rules) {
  size_t sum = 0;
  for (const PackedPage& page : pages) sum += cost(page.size, rules);
  return {pages.size(), sum};
}

/// A page's boxes, rising, and what they ask of a page.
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
  size_t area = 0;
  Size largest;
};

/// The widths at which boxes of this area, none wider than `widest`, might make a good page.
std::vector<int> widths_to_try(size_t area, int widest, size_t tries, const PageRules& rules) {
  const auto square = static_cast<int>(std::sqrt(static_cast<double>(area)));
  const int least = std::max({widest, square * 2 / 3, static_cast<int>(area / static_cast<size_t>(rules.side))});
  const int most = std::min(rules.side, std::max(2 * square, 2 * widest));
  std::vector<int> widths;
  for (int width = least; width <= most; width += std::max(1, (most - least) / static_cast<int>(tries))) {
    widths.push_back(width = rules.rounded(width));
  }
  return widths;
}

/// A page that is not full leaves a ragged last row, or is a long strip. `refill` gives its boxes at another width, or
/// nothing if they do not all fit.
template <class Refill>
void reshape(PackedPage& page, std::span<const int> widths, const PageRules& rules, Refill refill) {
  std::vector<std::optional<PackedPage>> tried(widths.size());
  parallel_for(widths.size(), [&](size_t i) { tried[i] = refill(widths[i]); });
  for (std::optional<PackedPage>& other : tried) {
    if (other && cost(other->size, rules) < cost(page.size, rules)) page = std::move(*other);
  }
}

Pages pack_in_rows(std::span<const Size> sizes, std::span<const size_t> boxes, const PageRules& rules) {
  BoxPool pool(sizes, boxes);
  Pages pages;
  while (!pool.empty()) pages.push_back(cropped(fill_page(pool, {rules.side, rules.side})));

  const Contents last(pages.back());
  const BoxPool all(sizes, last.boxes);
  const size_t tries = std::clamp<size_t>(search_work / last.boxes.size(), 4, 64);
  reshape(pages.back(), widths_to_try(last.area, last.largest.w, tries, rules), rules, [&](int width) {
    BoxPool rest = all;
    PackedPage page = cropped(fill_page(rest, {width, rules.side}));
    return rest.empty() ? std::optional(std::move(page)) : std::nullopt;
  });
  return pages;
}

/// Which boxes end a row decides much of the waste, so pages up to a twentieth narrower are tried, in both directions.
Pages pack_into_gaps(std::span<const Size> sizes, std::span<const size_t> boxes, const PageRules& rules) {
  const auto room = [&](int width, bool sideways) {
    return sideways ? Size{rules.side, width} : Size{width, rules.side};
  };
  int longest = 0;
  for (const size_t box : boxes) longest = std::max({longest, sizes[box].w, sizes[box].h});
  const GapFiller fillers[] = {{sizes, boxes, false}, {sizes, boxes, true}};
  const size_t widths = std::clamp<size_t>(search_work / 2 / boxes.size(), 1, 8);
  std::vector<Pages> tried(2 * widths);
  parallel_for(tried.size(), [&](size_t i) {
    const int width =
        std::max(longest, rules.side - rules.side / 20 * static_cast<int>(i / 2) / static_cast<int>(widths));
    for (GapFiller rest = fillers[i % 2]; !rest.empty();)
      tried[i].push_back(cropped(rest.fill(room(width, i % 2 == 1))));
  });

  // The last page is yet to be reshaped, so it counts for its boxes.
  const auto promise = [&](const Pages& pages) {
    const size_t full = total_cost(std::span(pages).first(pages.size() - 1), rules).second;
    return std::pair(pages.size(), full + Contents(pages.back()).area * 102 / 100);
  };
  Pages pages = std::move(*std::ranges::min_element(tried, {}, promise));
  const Contents last(pages.back());
  const size_t tries = std::clamp<size_t>(search_work / 2 / last.boxes.size(), 2, 16);
  for (const bool sideways : {false, true}) {
    const GapFiller all(sizes, last.boxes, sideways);
    const int widest = sideways ? last.largest.h : last.largest.w;
    reshape(pages.back(), widths_to_try(last.area, widest, tries, rules), rules, [&](int width) {
      GapFiller rest = all;
      PackedPage page = cropped(rest.fill(room(width, sideways)));
      return rest.empty() ? std::optional(std::move(page)) : std::nullopt;
    });
  }
  return pages;
}

/// Level rows deflate best and take least time, so they stay unless filling gaps saves a page or a hundredth of the
/// area.
Pages pack_as_given(std::span<const Size> sizes, std::span<const size_t> boxes, const PageRules& rules) {
  Pages rows = pack_in_rows(sizes, boxes, rules);
  size_t wanted = 0;
  for (const size_t box : boxes) wanted += sizes[box].area();
  const auto [count, area] = total_cost(rows, rules);
  if (boxes.size() > search_work || area * 98 <= wanted * 100) return rows;
  Pages filled = pack_into_gaps(sizes, boxes, rules);
  return total_cost(filled, rules) < std::pair(count, area - area / 100) ? filled : rows;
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

// Rows are most level when boxes lie alike, so with turning allowed all are tried standing and all lying. Neither is
// taken unless it beats turning none.
Pages pack_boxes(std::span<const Size> sizes, std::span<const size_t> boxes, const PageRules& rules) {
  if (boxes.empty()) return {};
  Pages best = pack_as_given(sizes, boxes, rules);
  if (!rules.may_turn) return best;
  for (const bool standing : {true, false}) {
    std::vector<Size> alike(sizes.begin(), sizes.end());
    for (Size& size : alike) {
      if ((size.w > size.h) == standing) size = turned(size);
    }
    Pages pages = pack_as_given(alike, boxes, rules);
    if (total_cost(pages, rules) < total_cost(best, rules)) best = std::move(pages);
  }
  return best;
}

}  // namespace spritebake
