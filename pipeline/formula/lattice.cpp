#include "formula/lattice.hpp"

namespace spritebake::formula {
namespace {

enum Stream : int { dot_x = 1, dot_y, dot_luck, first_octave };

uint32_t stream_seed(const Lattice& at, int stream) {
  return static_cast<uint32_t>(hash_bytes(fmt::format("{} {}", at.seed, stream)).low);
}

Lattice cell_at(Lattice at, Point offset) {
  const auto moved = [](Number coordinate, int by, int period) {
    const Number cell = whole_part(coordinate) + static_cast<float>(by);
    return period == 0 ? cell : modulo(cell, static_cast<float>(period));
  };
  at.x = moved(at.x, offset.x, at.period.w);
  at.y = moved(at.y, offset.y, at.period.h);
  return at;
}

template <class Octave>
Number sum_octaves(Lattice at, int octaves, Octave octave) {
  Number sum = octave(at, first_octave);
  float weight = 1;
  for (int i = 1; i < octaves; ++i) {
    at = {at.x * 2.F, at.y * 2.F, at.seed, {2 * at.period.w, 2 * at.period.h}};
    weight /= 2;
    sum = sum + octave(at, first_octave + i) * weight;
  }
  return sum / (2 - weight);
}

/// From the corner of the pixel's cell.
std::pair<Number, Number> point_at(const Lattice& at, Point offset) {
  const Lattice cell = cell_at(at, offset);
  return {random_of(cell, dot_x) + static_cast<float>(offset.x), random_of(cell, dot_y) + static_cast<float>(offset.y)};
}

}  // namespace

Number random_of(const Lattice& at, int stream) {
  return at.x.graph->add({Op::random, {at.x.node, at.y.node}, stream_seed(at, stream)});
}

Number noise_2d(const Lattice& at, int octaves) {
  return sum_octaves(at, octaves, [](const Lattice& scaled, int stream) {
    return scaled.x.graph->add(
        {Op::perlin, {scaled.x.node, scaled.y.node}, stream_seed(scaled, stream), scaled.period});
  });
}

Number noise_1d(const Lattice& at, int octaves) {
  return sum_octaves(at, octaves, [](const Lattice& scaled, int stream) {
    const Number t = scaled.x - whole_part(scaled.x);
    const auto slope = [&](int side) {
      return (random_of(cell_at(scaled, {side, 0}), stream) * 4.F - 2.F) * (t - static_cast<float>(side));
    };
    return slope(0) + (slope(1) - slope(0)) * (t * t * t * (t * (t * 6.F - 15.F) + 10.F));
  });
}

Dot dot_at(const Lattice& at, Point offset) {
  const auto [x, y] = point_at(at, offset);
  const Number dx = at.x - whole_part(at.x) - x;
  const Number dy = at.y - whole_part(at.y) - y;
  return {dx, dy, length(dx, dy), random_of(cell_at(at, offset), dot_luck)};
}

Number room_at(const Lattice& at, Point offset) {
  const std::pair<Number, Number> own = point_at(at, offset);
  Number least_square = at.x.graph->constant(1);
  for_cells_within(1, [&](Point step) {
    if (step == Point{}) return;
    const auto [x, y] = point_at(at, {offset.x + step.x, offset.y + step.y});
    least_square = least(least_square, (x - own.first) * (x - own.first) + (y - own.second) * (y - own.second));
  });
  return apply(Op::sqrt, least_square);
}

// The two nearest points can lie two cells away. Searching only the eight neighbours would show the grid as seams.
Cellular cellular(const Lattice& at) {
  Cellular found{dot_at(at, {}), at.x.graph->constant(3)};
  for_cells_within(2, [&](Point offset) {
    if (offset == Point{}) return;
    const Dot dot = dot_at(at, offset);
    const Dot& best = found.nearest;
    const Number wins = less(dot.distance, best.distance);
    found = {{choose(wins, dot.dx, best.dx), choose(wins, dot.dy, best.dy), least(dot.distance, best.distance),
              choose(wins, dot.luck, best.luck)},
             least(found.second_distance, most(dot.distance, best.distance))};
  });
  return found;
}

void for_cells_within(int reach, const std::function<void(Point)>& visit) {
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) visit({x, y});
  }
}

}  // namespace spritebake::formula
