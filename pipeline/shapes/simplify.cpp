// Removes a polygon's vertices one by one, always by the step that adds least area. No step uncovers a pixel:
//
//   - A concave vertex (a dent) is removed, which fills the dent.
//   - An edge is removed, and its two neighbouring edges are extended until they meet.
//   - A hole is filled, with any parts that lie in it.
//
// At the end each vertex is pulled back towards the mask as far as it will go.
#include <array>
#include <utility>

#include "shapes/rings.hpp"

namespace spritebake {
namespace {

constexpr int64_t no_step = INT64_MAX;

/// Whether `p` is inside a closed path. The answer for a point on the path may be either.
bool encloses(std::span<const Point> path, Point p) {
  int winding = 0;
  Point a = path.back();
  for (const Point b : path) {
    if ((a.y <= p.y) != (b.y <= p.y) && (side(a, b, p) > 0) == (a.y < b.y)) winding += a.y < b.y ? 1 : -1;
    a = b;
  }
  return winding != 0;
}

int64_t floor_quotient(int64_t part, int64_t whole) { return part / whole - (part % whole < 0 ? 1 : 0); }

/// The bounding box of some points, packed into four 15-bit lanes so that one subtraction tests two boxes for overlap.
class Bounds {
 public:
  explicit Bounds(std::span<const Point> points) {
    Point low = points.front();
    Point high = low;
    for (const Point p : points) {
      low = {std::min(low.x, p.x), std::min(low.y, p.y)};
      high = {std::max(high.x, p.x), std::max(high.y, p.y)};
    }
    const auto lanes = [](int a, int b) { return static_cast<uint64_t>(a) | static_cast<uint64_t>(b) << 16; };
    lanes_ = lanes(low.x, low.y) | lanes(top - high.x, top - high.y) << 32;
  }

  bool touches(Bounds other) const {
    // Rotating and inverting puts this box's greatest x and y in the lanes where the other box has its least.
    // After the subtraction, a guard bit is clear if its lane borrowed, which means that the boxes are apart.
    constexpr uint64_t guards = 0x8000'8000'8000'8000;
    return ((~std::rotl(lanes_, 32) - other.lanes_) & guards) == guards;
  }

 private:
  static constexpr int top = 0x7FFF;
  uint64_t lanes_;
};

class Simplifier {
 public:
  Simplifier(std::span<const Ring> rings, const Mask& mask) : mask_(mask) {
    size_t total = 0;
    for (const Ring& ring : rings) total += ring.size();
    vertices_.reserve(total);
    live_.reserve(total);
    bounds_.reserve(total);
    near_.resize(total + 1);
    for (const Ring& ring : rings) {
      const size_t first = vertices_.size();
      const size_t count = ring.size();
      for (size_t i = 0; i < count; ++i) {
        const size_t after = i + 1 < count ? i + 1 : 0;
        vertices_.push_back({ring[i], first + (i > 0 ? i : count) - 1, first + after, loops_.size(), first + i});
        bounds_.emplace_back(std::array{ring[i], ring[after]});
        live_.push_back(first + i);
      }
      loops_.push_back({first, count, twice_the_area(ring)});
    }
  }

  size_t count() const { return live_.size(); }

  /// Fills the dents and holes that cost at most `most_cost`. This is quick, since it does not search for the cheapest.
  void fill_up_to(int64_t most_cost) {
    for (size_t i = live_.size(); i-- > 0;) {
      if (i < live_.size() && dent_cost(live_[i]) <= most_cost) try_to_remove(live_[i]);
    }
    for (size_t loop = 0; loop < loops_.size(); ++loop) {
      if (hole_cost(loop, SIZE_MAX) <= most_cost) fill_hole(loop);
    }
  }

  /// Repeats the cheapest step until at most `most` vertices are left and the next step would cost more than `worth`.
  void reduce(size_t most, int64_t worth) {
    // A step that another edge blocked may become possible once that edge has changed, so make further passes.
    for (size_t before = SIZE_MAX; count() < before && (before == SIZE_MAX || count() > most);) {
      before = count();
      for (const size_t vertex : live_) price(vertex);
      while (take_cheapest_step(most, worth)) {
      }
    }
  }

  /// Moves vertices by one pixel at a time while that saves area and uncovers nothing.
  void tighten() {
    constexpr int most_rounds = 64;
    std::vector<uint8_t> is_settled(vertices_.size());
    bool has_moved = true;
    for (int round = 0; round < most_rounds && std::exchange(has_moved, false); ++round) {
      for (const size_t vertex : live_) {
        if (std::exchange(is_settled[vertex], 1) != 0 || !try_to_pull(vertex)) continue;
        is_settled[vertex] = is_settled[vertices_[vertex].before] = is_settled[vertices_[vertex].after] = 0;
        has_moved = true;
      }
    }
  }

  std::vector<Ring> rings() const {
    std::vector<Ring> all;
    for (const Loop& loop : loops_) {
      if (loop.count > 0) all.push_back(ring_of(loop));
    }
    return all;
  }

 private:
  struct Vertex {
    Point at;
    size_t before;
    size_t after;
    size_t loop;
    /// The vertex's index in `live_`.
    size_t slot;
    /// The area that is added by removing the vertex (`dent`), and by removing the edge that starts here (`edge`).
    /// All costs are in half pixels.
    int64_t dent = no_step;
    int64_t edge = no_step;
    /// Where the two neighbouring edges would meet if that edge were removed.
    Point meeting = {};
  };

  /// What is left of a ring.
  struct Loop {
    size_t any_vertex;
    size_t count;
    int64_t twice_area;
  };

  Point at(size_t vertex) const { return vertices_[vertex].at; }

  Ring ring_of(const Loop& loop) const {
    Ring ring;
    ring.reserve(loop.count);
    for (size_t vertex = loop.any_vertex; ring.size() < loop.count; vertex = vertices_[vertex].after)
      ring.push_back(at(vertex));
    return ring;
  }

  int64_t dent_cost(size_t vertex) const {
    const Vertex& one = vertices_[vertex];
    const int64_t turn = side(at(one.before), one.at, at(one.after));
    return turn <= 0 && loops_[one.loop].count > 3 ? -turn : no_step;
  }

  /// Returns the cost of filling a hole, divided by the number of vertices that this saves.
  /// At most `wanted` vertices count.
  int64_t hole_cost(size_t index, size_t wanted) const {
    const Loop& loop = loops_[index];
    if (loop.count == 0 || loop.twice_area > 0) return no_step;
    return -loop.twice_area / static_cast<int64_t>(std::min(loop.count, wanted));
  }

  void price(size_t vertex) {
    Vertex& one = vertices_[vertex];
    one.dent = dent_cost(vertex);
    one.edge = no_step;
    const Point a = at(one.before);
    const Point b = one.at;
    const Point c = at(one.after);
    const Point d = at(vertices_[one.after].after);
    const int64_t first_turn = side(a, b, c);
    const int64_t second_turn = side(b, c, d);
    // The line from a through b meets the line from d through c on the outside only in these cases.
    const int64_t slope = side(a, b, d) - first_turn;
    const bool meets = first_turn > 0 && second_turn > 0 ? slope > 0
                       : first_turn > 0                  ? side(a, b, d) < 0
                                                         : second_turn > 0 && side(c, d, a) < 0;
    if (!meets || slope == 0 || loops_[one.loop].count <= 3) return;

    // The neighbouring edges meet at c + (c - d) * first_turn / slope.
    // Among the pixel corners near that point, take the cheapest one that lies outside both lines.
    const int64_t part = slope > 0 ? first_turn : -first_turn;
    const int64_t x = c.x + floor_quotient((c.x - d.x) * part, std::abs(slope));
    const int64_t y = c.y + floor_quotient((c.y - d.y) * part, std::abs(slope));
    const int64_t area = first_turn + side(a, c, d);
    int64_t best = no_step;
    Point meeting;
    for (int64_t row = std::max<int64_t>(y - 1, 0); row <= std::min<int64_t>(y + 2, mask_.size().h); ++row) {
      for (int64_t column = std::max<int64_t>(x - 1, 0); column <= std::min<int64_t>(x + 2, mask_.size().w); ++column) {
        const Point p{static_cast<int>(column), static_cast<int>(row)};
        const int64_t cost = side(a, p, d) - area;
        const bool is_better = std::max({side(a, b, p), side(c, d, p), -cost}) <= 0 && cost < best;
        best = is_better ? cost : best;
        meeting = is_better ? p : meeting;
      }
    }
    one.edge = best;
    one.meeting = meeting;
  }

  void price_around(size_t vertex) {
    vertex = vertices_[vertices_[vertex].before].before;
    for (int i = 0; i < 4; ++i, vertex = vertices_[vertex].after) price(vertex);
  }

  /// Whether the outline from `first` to `last` may go through `p` in place of the vertices between them. It may if no
  /// other edge enters the area between the old path and the new one. For a straight edge from `first` to `last`, pass
  /// the position of `first` as `p`.
  bool may_reroute(size_t first, size_t last, Point p) {
    std::array<Point, 5> corners{};
    size_t count = 0;
    for (size_t vertex = first; vertex != last; vertex = vertices_[vertex].after) corners[count++] = at(vertex);
    const size_t second = vertices_[first].after;
    const size_t third = vertices_[last].before;
    const Point a = at(first);
    const Point d = corners[count++] = at(last);
    corners[count++] = p;
    const std::span<const Point> area = std::span(corners).first(count);
    const Bounds box(area);
    size_t near_count = 0;
    for (size_t slot = 0; slot < live_.size(); ++slot) {
      near_[near_count] = slot;
      near_count += box.touches(bounds_[slot]) ? 1U : 0U;
    }
    return std::ranges::none_of(std::span(near_).first(near_count), [&](size_t slot) {
      const size_t vertex = live_[slot];
      const Point s = at(vertex);
      // An edge cannot cross into a dent without ending in it, since it crosses neither of the dent's own edges.
      if (p == a) {
        const bool is_in_dent = std::max({side(a, corners[1], s), side(corners[1], d, s), side(d, a, s)}) <= 0;
        return is_in_dent && vertex != first && vertex != second && vertex != last;
      }
      if (vertex == first || vertex == second || vertex == third) return false;
      const Point t = at(vertices_[vertex].after);
      if (vertex != last && (lies_on(a, p, s) || lies_on(p, d, s) || encloses(area, s))) return true;
      return lies_on(s, t, p) || cross(a, p, s, t) || cross(p, d, s, t);
    });
  }

  /// Whether the vertex's ring keeps its winding direction if its doubled area changes by `cost`.
  bool keeps_its_way(size_t vertex, int64_t cost) const {
    const int64_t area = loops_[vertices_[vertex].loop].twice_area;
    return area > 0 ? area + cost > 0 : area + cost < 0;
  }

  void unlink(size_t vertex) {
    const Vertex& gone = vertices_[vertex];
    vertices_[gone.before].after = gone.after;
    vertices_[gone.after].before = gone.before;
    loops_[gone.loop].any_vertex = gone.after;
    --loops_[gone.loop].count;
    vertices_[live_.back()].slot = gone.slot;
    live_[gone.slot] = live_.back();
    live_.pop_back();
    bounds_[gone.slot] = bounds_.back();
    bounds_.pop_back();
    if (loops_[gone.loop].count > 0) update_bounds(gone.before);
  }

  void update_bounds(size_t vertex) {
    bounds_[vertices_[vertex].slot] = Bounds(std::array{at(vertex), at(vertices_[vertex].after)});
  }

  void move(size_t vertex, Point to) {
    vertices_[vertex].at = to;
    update_bounds(vertices_[vertex].before);
    update_bounds(vertex);
  }

  bool try_to_remove(size_t vertex) {
    const Vertex& one = vertices_[vertex];
    const int64_t cost = dent_cost(vertex);
    if (cost == no_step || !keeps_its_way(vertex, cost)) return false;
    // By Pick's theorem, a triangle whose area is half a pixel contains no pixel corner but its own three.
    if (cost > 1 && !may_reroute(one.before, one.after, at(one.before))) return false;
    loops_[one.loop].twice_area += cost;
    unlink(vertex);
    return true;
  }

  bool try_to_remove_edge(size_t vertex) {
    Vertex& one = vertices_[vertex];
    if (loops_[one.loop].count <= 3 || one.meeting == at(one.before) || !keeps_its_way(vertex, one.edge) ||
        !may_reroute(one.before, vertices_[one.after].after, one.meeting))
      return false;
    loops_[one.loop].twice_area += one.edge;
    move(vertex, one.meeting);
    unlink(one.after);
    return true;
  }

  void fill_hole(size_t hole) {
    const Ring ring = ring_of(loops_[hole]);
    for (size_t index = 0; index < loops_.size(); ++index) {
      const Loop& loop = loops_[index];
      if (loop.count == 0 || (index != hole && !encloses(ring, at(loop.any_vertex)))) continue;
      while (loop.count > 0) unlink(loop.any_vertex);
    }
  }

  /// Returns false if there is no step to take or to try.
  bool take_cheapest_step(size_t most, int64_t worth) {
    int64_t cost = no_step;
    size_t chosen = 0;
    for (const size_t vertex : live_) {
      const int64_t own = std::min(vertices_[vertex].dent, vertices_[vertex].edge);
      chosen = own < cost ? vertex : chosen;
      cost = std::min(cost, own);
    }
    std::optional<size_t> hole;
    for (size_t loop = 0; loop < loops_.size(); ++loop) {
      if (const int64_t own = hole_cost(loop, count() > most ? count() - most : SIZE_MAX); own < cost) {
        cost = own;
        hole = loop;
      }
    }
    if (cost == no_step || (count() <= most && cost > worth)) return false;

    Vertex& one = vertices_[chosen];
    if (hole) {
      fill_hole(*hole);
    } else if (one.dent == cost) {
      one.dent = no_step;
      if (try_to_remove(chosen)) price_around(one.after);
    } else if (try_to_remove_edge(chosen)) {
      price_around(chosen);
    } else {
      one.edge = no_step;
    }
    return true;
  }

  bool misses_the_mask(Point a, Point b) const {
    return for_each_row_of_edge(
        a, b, [&](int y, int first, int end) { return first == end || mask_.last_set(y, first, end) < 0; });
  }

  /// Tries to move a vertex by one pixel so that the area shrinks. The move sweeps two slivers that are too thin to
  /// hold a whole pixel. So it uncovers a set pixel only if a new edge, or the move itself, passes through that pixel.
  bool try_to_pull(size_t vertex) {
    constexpr std::array<Point, 8> moves = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};
    Vertex& one = vertices_[vertex];
    const Point a = at(one.before);
    const Point c = at(one.after);
    for (const Point by : moves) {
      const Point p{one.at.x + by.x, one.at.y + by.y};
      const int64_t cost = side(a, p, c) - side(a, one.at, c);
      if (cost >= 0 || p.x < 0 || p.y < 0 || p.x > mask_.size().w || p.y > mask_.size().h || p == a || p == c) continue;
      if (!misses_the_mask(one.at, p) || !misses_the_mask(a, p) || !misses_the_mask(p, c) ||
          !keeps_its_way(vertex, cost) || !may_reroute(one.before, one.after, p))
        continue;
      loops_[one.loop].twice_area += cost;
      move(vertex, p);
      return true;
    }
    return false;
  }

  const Mask& mask_;
  std::vector<Vertex> vertices_;
  std::vector<Loop> loops_;
  /// The vertices that are left, in any order.
  std::vector<size_t> live_;
  /// The bounding box of the edge that starts at each vertex of `live_`.
  std::vector<Bounds> bounds_;
  /// A scratch buffer, kept so that `may_reroute` need not allocate.
  std::vector<size_t> near_;
};

}  // namespace

std::optional<std::vector<Ring>> simplify(std::span<const Ring> rings, const Mask& mask, int vertices,
                                          int64_t vertex_worth) {
  const auto most = static_cast<size_t>(vertices);
  Simplifier polygon(rings, mask);
  for (int64_t cost = 1; cost <= vertex_worth; cost *= 2) polygon.fill_up_to(cost);
  polygon.reduce(most, vertex_worth);
  if (polygon.count() > most) return std::nullopt;
  polygon.tighten();
  polygon.fill_up_to(0);
  return polygon.rings();
}

}  // namespace spritebake
