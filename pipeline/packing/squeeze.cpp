#include "packing/squeeze.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <random>

#include "base/progress.hpp"

namespace spritebake {
namespace {

/// The search gives up after about this many boxes have been placed.
constexpr size_t squeeze_work = 200'000;
constexpr size_t most_squeezed = 10'000;
constexpr size_t ways = 4;

/// Scores a box in a free rectangle, where lower is better.
/// `way` picks the MaxRects heuristic: best short side fit, best long side fit, best area fit, or nearest to the top.
std::pair<int, int> misfit(const Rect& room, Size box, size_t way) {
  const auto [shorter, longer] = std::minmax({room.w - box.w, room.h - box.h});
  const std::array<std::pair<int, int>, ways> scores = {{{shorter, longer},
                                                         {longer, shorter},
                                                         {static_cast<int>(room.size().area() - box.area()), shorter},
                                                         {room.y + box.h, room.x}}};
  return scores[way];
}

int bulk(Size box, size_t way) {
  return std::array<int, ways>{static_cast<int>(box.area()), std::max(box.w, box.h), box.h, box.w}[way];
}

/// Places as many boxes of `waiting` as fit on one page, and removes those from the list. Unless `whims` is 0, about
/// one box in `whims` prefers a random orientation. That finds packings that the greedy choice misses.
PackedPage squeeze_page(const Boxes& boxes, std::vector<size_t>& waiting, Size room, size_t way, size_t whims,
                        std::mt19937& random) {
  PackedPage page;
  FreeSpace space(room, {1, 1});
  std::erase_if(waiting, [&](size_t box) {
    const Size upright = boxes.sizes[box];
    const bool has_whim = whims > 0 && random() % whims == 0;
    const bool whim_turns = random() % 2 == 0;
    std::optional<std::pair<std::pair<bool, std::pair<int, int>>, Rect>> best;
    for (const Rect& gap : space.rectangles()) {
      for (const bool turn : {false, static_cast<bool>(boxes.may_turn[box])}) {
        const Size size = turn ? turned(upright) : upright;
        if (size.w > gap.w || size.h > gap.h) continue;
        const std::pair place(std::pair(has_whim && turn != whim_turns, misfit(gap, size, way)),
                              rect_of(size, gap.corner()));
        if (!best || place < *best) best = place;
      }
    }
    if (!best) return false;
    space.occupy(best->second);
    page.add({box, best->second});
    return true;
  });
  return page;
}

}  // namespace

std::optional<std::vector<PackedPage>> squeeze(const Boxes& boxes, std::span<const size_t> chosen,
                                               const PageRules& rules) {
  uint64_t area = 0;
  for (const size_t box : chosen) area += boxes.sizes[box].area();
  if (chosen.size() > most_squeezed || area > rules.most_pages * rules.room.area()) return std::nullopt;
  // The C++ standard fixes this generator's output, so the layout is the same on every platform.
  std::mt19937 random(1);
  for (size_t attempt = 0; attempt < squeeze_work / chosen.size(); ++attempt) {
    stop_if_interrupted();
    std::vector<size_t> waiting(chosen.begin(), chosen.end());
    std::ranges::stable_sort(waiting, std::greater(),
                             [&](size_t box) { return bulk(boxes.sizes[box], attempt / ways % ways); });
    const size_t whims = attempt / (ways * ways) % 16;
    std::vector<PackedPage> pages;
    while (!waiting.empty() && pages.size() < rules.most_pages)
      pages.push_back(squeeze_page(boxes, waiting, rules.room, attempt % ways, whims, random));
    if (waiting.empty()) return pages;
  }
  return std::nullopt;
}

}  // namespace spritebake
