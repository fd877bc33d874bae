// Nests by first fit, largest box first. Each box goes to the topmost free position, and a tie goes to the leftmost.
// The search starts a little above the last few boxes that were placed, so its time does not grow with the page.
#include "packing/nesting.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "base/parallel.hpp"

namespace spritebake {
namespace {

using Pages = std::vector<PackedPage>;

/// Boxes that go on one page together, the largest first.
using Unit = std::vector<size_t>;

/// A search starts up to this many rows, divided by the number of boxes, above the last boxes that were placed.
constexpr size_t search_rows = 300'000;

uint64_t weight_of(const Boxes& boxes, std::span<const size_t> chosen) {
  uint64_t sum = 0;
  for (const size_t box : chosen) sum += boxes.footprints[box]->front().area;
  return sum;
}

/// Collects the chosen boxes into units, ordered by their largest footprint, largest first.
std::deque<Unit> make_units(const Boxes& boxes, std::span<const size_t> chosen, bool heeds_groups) {
  std::vector<size_t> order(chosen.begin(), chosen.end());
  std::ranges::stable_sort(order, std::greater(), [&](size_t box) { return boxes.footprints[box]->front().area; });
  std::deque<Unit> units;
  std::map<size_t, size_t> unit_of_group;
  for (const size_t box : order) {
    const bool is_alone = !heeds_groups || boxes.groups[box] == Boxes::no_group;
    const size_t unit = is_alone ? units.size() : unit_of_group.emplace(boxes.groups[box], units.size()).first->second;
    if (unit == units.size()) units.emplace_back();
    units[unit].push_back(box);
  }
  return units;
}

class PageFiller {
 public:
  /// Adds boxes to `page`, which may already hold some. `count` is the number of boxes in the whole packing task.
  PageFiller(PackedPage& page, const Boxes& boxes, Size room, int align, size_t count)
      : page_(page),
        boxes_(boxes),
        room_(room),
        align_(align),
        look_back_(static_cast<int>(search_rows / count)),
        taken_(room, boxes.footprints.front()->front().margin) {
    for (const auto& [box, rect] : page.boxes) {
      taken_.add(footprint(box, rect.size() != boxes.sizes[box]), rect.corner());
      taken_.keep();
    }
  }

  /// Makes the next search start at the top of the page, and keeps later boxes within `room`.
  /// `room` must be no larger than the room that the constructor was given.
  void start_again(Size room) {
    room_ = room;
    levels_.fill(0);
  }

  /// Adds all of the unit's boxes, or none.
  bool add(const Unit& unit) {
    const size_t count = page_.boxes.size();
    const Size size = page_.size;
    const auto levels = levels_;
    const bool fits = std::ranges::all_of(unit, [&](size_t box) { return add(box); });
    if (!fits) {
      taken_.undo();
      page_.boxes.resize(count);
      page_.size = size;
      levels_ = levels;
    }
    taken_.keep();
    return fits;
  }

  /// Takes units from the front of the list, or from its back, until several in a row have not fitted.
  void take_from(std::deque<Unit>& units, bool from_back) {
    constexpr int most_misses = 6;
    std::vector<Unit> missed;
    for (int misses = 0; !units.empty() && misses < most_misses;) {
      Unit unit = std::move(from_back ? units.back() : units.front());
      from_back ? units.pop_back() : units.pop_front();
      misses = add(unit) ? 0 : misses + 1;
      if (misses > 0) missed.push_back(std::move(unit));
    }
    for (; !missed.empty(); missed.pop_back())
      units.insert(from_back ? units.end() : units.begin(), std::move(missed.back()));
  }

 private:
  const Footprint& footprint(size_t box, bool turn) const { return (*boxes_.footprints[box])[turn ? 1 : 0]; }

  bool add(size_t box) {
    const Size given = boxes_.sizes[box];
    // A box that is much smaller than those before it may fit the holes that they left.
    if (given.area() * 3 < area_at_start_ * 2 || area_at_start_ == 0) {
      area_at_start_ = given.area();
      levels_.fill(0);
    }
    const int top = std::max(std::ranges::min(levels_) - std::max(look_back_, given.h / 4), 0);
    std::optional<Rect> best;
    // A placed box is known to be rotated only by its exchanged size, so a square box is never rotated.
    for (size_t turn = 0; turn < (boxes_.may_turn[box] && given.w != given.h ? 2U : 1U); ++turn) {
      const Size size = turn == 1 ? turned(given) : given;
      const int bottom = best ? std::min(room_.h, (best->y + best->bottom() + size.h) / 2 - 1) : room_.h;
      const Rect corners{0, top, room_.w - size.w + 1, bottom - size.h + 1 - top};
      if (const std::optional<Point> at = taken_.first_free(footprint(box, turn == 1), corners, align_))
        best = rect_of(size, *at);
    }
    if (!best) return false;
    taken_.add(footprint(box, best->size() != given), best->corner());
    levels_[page_.boxes.size() % levels_.size()] = best->y;
    page_.add({box, *best});
    return true;
  }

  PackedPage& page_;
  const Boxes& boxes_;
  Size room_;
  int align_;
  int look_back_;
  NestedPage taken_;
  /// The tops of the last boxes that were placed.
  std::array<int, 8> levels_{};
  /// The area of the box for which the search last restarted at the top.
  uint64_t area_at_start_ = 0;
};

/// Nests all the chosen boxes on one page of this width. Returns nullopt if they do not fit.
std::optional<PackedPage> nest_one_page(const Boxes& boxes, std::span<const size_t> chosen, int width,
                                        const PageRules& rules, size_t count) {
  int64_t height = 0;
  for (const size_t box : chosen) height += std::max(boxes.sizes[box].w, boxes.sizes[box].h);
  PackedPage page;
  PageFiller filler(page, boxes, {width, static_cast<int>(std::min<int64_t>(height, rules.room.h))}, rules.align,
                    count);
  const bool fits =
      std::ranges::all_of(make_units(boxes, chosen, false), [&](const Unit& unit) { return filler.add(unit); });
  return fits ? std::optional(std::move(page)) : std::nullopt;
}

/// Tries to nest all the chosen boxes on one page, at a few widths, and returns the best page if there is one.
std::optional<PackedPage> nest_last_page(const Boxes& boxes, std::span<const size_t> chosen, const PageRules& rules,
                                         size_t count) {
  constexpr size_t search_work = 3000;
  const uint64_t area = weight_of(boxes, chosen) * 6 / 5;
  if (area * 9 > rules.room.area() * 10) return std::nullopt;
  int widest = 0;
  for (const size_t box : chosen) widest = std::max(widest, boxes.sizes[box].w);
  const size_t tries = std::clamp<size_t>(search_work / count, rules.power_of_two || rules.square ? 4 : 1, 8);
  return best_of_widths(area, widest, tries, rules,
                        [&](int width) { return nest_one_page(boxes, chosen, width, rules, count * tries); });
}

std::vector<size_t> boxes_of(const std::deque<Unit>& units) {
  std::vector<size_t> all;
  for (const Unit& unit : units) all.insert(all.end(), unit.begin(), unit.end());
  std::ranges::sort(all);
  return all;
}

PackedPage nest_full_page(const Boxes& boxes, std::deque<Unit>& units, const PageRules& rules, size_t count) {
  PackedPage page;
  PageFiller filler(page, boxes, rules.room, rules.align, count);
  filler.take_from(units, false);
  filler.start_again(rules.room);
  filler.take_from(units, true);
  if (!page.boxes.empty()) return page;
  // First fit placed nothing. Every group fits on a page as plain rectangles, so pack the first unit that way.
  Unit& unit = units.front();
  std::ranges::sort(unit);
  page = pack_boxes(boxes, unit, rules).front();
  for (const PlacedBox& placed : page.boxes) std::erase(unit, placed.box);
  if (unit.empty()) units.pop_front();
  return page;
}

Pages nest_pages(const Boxes& boxes, std::span<const size_t> chosen, const PageRules& rules) {
  Pages pages;
  uint64_t weight = weight_of(boxes, chosen);
  for (std::deque<Unit> units = make_units(boxes, chosen, true); !units.empty();) {
    if (weight <= rules.room.area()) {
      if (std::optional<PackedPage> last = nest_last_page(boxes, boxes_of(units), rules, chosen.size())) {
        pages.push_back(std::move(*last));
        break;
      }
    }
    for (const PlacedBox& placed : pages.emplace_back(nest_full_page(boxes, units, rules, chosen.size())).boxes)
      weight -= boxes.footprints[placed.box]->front().area;
  }
  return pages;
}

}  // namespace

Pages nest_boxes(const Boxes& boxes, std::span<const size_t> chosen, const PageRules& rules) {
  if (chosen.empty()) return {};
  Pages nested;
  Pages plain;
  in_parallel({[&] { nested = nest_pages(boxes, chosen, rules); }, [&] { plain = pack_boxes(boxes, chosen, rules); }});
  return rank_of(boxes, nested, rules) < rank_of(boxes, plain, rules) ? nested : plain;
}

std::vector<size_t> nest_into_gaps(std::span<PackedPage> pages, const Boxes& boxes, std::span<const size_t> homeless,
                                   const PageRules& rules) {
  std::map<size_t, size_t> homes;
  for (size_t i = 0; i < pages.size(); ++i) {
    for (const PlacedBox& placed : pages[i].boxes) homes.emplace(boxes.groups[placed.box], i);
  }
  homes.erase(Boxes::no_group);
  std::vector<std::deque<Unit>> at_home(pages.size());
  std::deque<Unit> others;
  for (Unit& unit : make_units(boxes, homeless, true)) {
    const auto home = homes.find(boxes.groups[unit.front()]);
    (home != homes.end() ? at_home[home->second] : others).push_back(std::move(unit));
  }
  for (size_t i = 0; i < pages.size(); ++i) {
    if (at_home[i].empty() && others.empty()) continue;
    PageFiller filler(pages[i], boxes, rules.room, rules.align, homeless.size());
    for (std::deque<Unit>* units : {&at_home[i], &others}) {
      // Fill the gaps within the page's current size first. Only the boxes that fit no gap may enlarge the page.
      for (const Size room : {pages[i].size, rules.room}) {
        filler.start_again(room);
        filler.take_from(*units, false);
      }
    }
    std::ranges::move(at_home[i], std::back_inserter(others));
  }
  return boxes_of(others);
}

}  // namespace spritebake
