// Finds the outlines of a mask, and joins parts that are too close or too many to be worth vertices of their own.
#include <array>
#include <numeric>
#include <utility>

#include "shapes/rings.hpp"

namespace spritebake {
namespace {

/// Returns one word of a row, shifted so that each pixel's bit holds the value of its left neighbour.
uint64_t left_neighbours(std::span<const uint64_t> row, size_t word) {
  return row[word] << 1 | (word > 0 ? row[word - 1] >> 63 : 0);
}

/// Estimates how many vertices the mask's outlines have. A corner where two parts touch diagonally counts too.
size_t count_corners(const Mask& mask) {
  size_t count = 0;
  for (int y = 1; y < mask.size().h; ++y) {
    const std::span<const uint64_t> above = mask.row(y - 1);
    const std::span<const uint64_t> below = mask.row(y);
    for (size_t word = 0; word < above.size(); ++word) {
      const uint64_t edges_above = above[word] ^ left_neighbours(above, word);
      const uint64_t edges_below = below[word] ^ left_neighbours(below, word);
      count +=
          static_cast<size_t>(std::popcount((edges_above ^ edges_below) | (edges_above & (above[word] ^ below[word]))));
    }
  }
  return count +
         2 * static_cast<size_t>(std::accumulate(mask.row(0).begin(), mask.row(0).end(), 0, [](int sum, uint64_t bits) {
           return sum + std::popcount(bits ^ bits << 1);
         }));
}

/// Where two pixels touch only at a corner, outlines would touch too. This sets a pixel beside the lower of the two.
void close_diagonals(Mask& mask) {
  for (int y = 1; y < mask.size().h; ++y) {
    const std::span<const uint64_t> above = mask.row(y - 1);
    const std::span<const uint64_t> below = mask.row(y);
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (size_t word = 0; word < above.size(); ++word) {
        uint64_t touches = (above[word] ^ left_neighbours(above, word)) & (below[word] ^ left_neighbours(below, word)) &
                           (above[word] ^ below[word]);
        for (; touches != 0; touches &= touches - 1) {
          const int x = static_cast<int>(word * 64) + std::countr_zero(touches);
          mask.fill(y, x - 1, x + 1);
          has_changed = true;
        }
      }
    }
  }
}

/// Follows the outline that runs up the left side of the pixel at `start`.
/// Marks in `seen` each pixel whose left side it passes.
Ring follow_outline(const Mask& mask, Point start, Mask& seen) {
  // Both tables are indexed by direction: up, right, down, left. `steps` is the move, and `ahead` is the offset of the
  // pixel ahead on the right. The pixel ahead on the left is the previous direction's entry of `ahead`.
  constexpr std::array<Point, 4> steps = {{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};
  constexpr std::array<Point, 4> ahead = {{{0, -1}, {0, 0}, {-1, 0}, {-1, -1}}};
  Ring ring;
  const Point first{start.x, start.y + 1};
  Point at = first;
  size_t direction = 0;
  do {
    at = {at.x + steps[direction].x, at.y + steps[direction].y};
    if (direction == 0) seen.fill(at.y, at.x, at.x + 1);
    const auto is_set = [&](size_t which) { return mask.at(at.x + ahead[which % 4].x, at.y + ahead[which % 4].y); };
    const size_t turn = !is_set(direction) ? 1 : is_set(direction + 3) ? 3 : 0;
    if (turn != 0) ring.push_back(at);
    direction = (direction + turn) % 4;
  } while (at != first || direction != 0);
  return ring;
}

std::vector<Ring> outlines(Mask& mask) {
  close_diagonals(mask);
  std::vector<Ring> rings;
  Mask seen(mask.size());
  mask.for_each_run([&](int y, int first, int /*end*/) {
    if (!seen.at(first, y)) rings.push_back(follow_outline(mask, {first, y}, seen));
  });
  return rings;
}

/// The shortest segment from a vertex of one part to a vertex of another.
struct Link {
  int64_t squared_length = INT64_MAX;
  Point from;
  Point to;
};

/// The links of a minimum spanning tree over the parts, the shortest first. This is Prim's method.
std::vector<Link> shortest_links(std::span<const Ring> rings) {
  std::vector<std::pair<const Ring*, Link>> waiting;
  for (const Ring& ring : rings) {
    if (twice_the_area(ring) > 0) waiting.emplace_back(&ring, Link());
  }
  std::vector<Link> links;
  for (auto joined = waiting.begin(); waiting.size() > 1;) {
    const Ring& newest = *joined->first;
    waiting.erase(joined);
    for (auto& [ring, link] : waiting) {
      for (const Point to : *ring) {
        for (const Point from : newest) {
          if (squared_distance(from, to) < link.squared_length) link = {squared_distance(from, to), from, to};
        }
      }
    }
    joined = std::ranges::min_element(waiting, {}, [](const auto& part) { return part.second.squared_length; });
    links.push_back(joined->second);
  }
  std::ranges::stable_sort(links, {}, &Link::squared_length);
  return links;
}

/// Sets a line of pixels that touches both ends of the link.
void draw_link(const Link& link, Mask& mask) {
  const Size size = mask.size();
  const auto fill = [&](int y, int first, int end) {
    mask.fill(std::min(y, size.h - 1), std::min(first, size.w - 1), std::min(std::max(end, first + 1), size.w));
    return true;
  };
  if (link.from.y == link.to.y) fill(link.from.y, std::min(link.from.x, link.to.x), std::max(link.from.x, link.to.x));
  for_each_row_of_edge(link.from, link.to, fill);
}

}  // namespace

std::vector<std::vector<Ring>> trace(const Mask& mask, int vertices) {
  // A large or noisy shape is traced in cells of several pixels, which bounds the work that follows.
  const auto most_corners = static_cast<size_t>(std::max(800, 12 * vertices));
  Mask cells = mask;
  int cell = 1;
  for (; count_corners(cells) > most_corners; cell *= 2) cells = coarse(cells, 2);

  std::vector<Ring> rings = outlines(cells);
  const std::vector<Link> links = shortest_links(rings);
  // A part takes at least three vertices, so only one that lies far from the others can be worth keeping apart.
  const auto is_long = [&](const Link& link) {
    return static_cast<uint64_t>(2 * link.squared_length * vertices) > cells.size().area();
  };
  size_t open =
      std::min(static_cast<size_t>(std::ranges::count_if(links, is_long)), static_cast<size_t>(vertices / 4 - 1));

  std::vector<std::vector<Ring>> polygons;
  for (size_t drawn = 0;; open = open * 2 / 3) {
    const size_t drawn_before = drawn;
    while (drawn + open < links.size()) draw_link(links[drawn++], cells);
    if (drawn > drawn_before) rings = outlines(cells);
    for (Ring& ring : polygons.emplace_back(rings)) {
      for (Point& at : ring) at = {std::min(at.x * cell, mask.size().w), std::min(at.y * cell, mask.size().h)};
    }
    if (open == 0) return polygons;
  }
}

}  // namespace spritebake
