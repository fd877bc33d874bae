// Noise and random points, built from a graph's operations.
#pragma once

#include <functional>

#include "formula/graph.hpp"

namespace spritebake::formula {

struct Lattice {
  Number x;
  Number y;
  int seed = 0;
  /// After how many cells it repeats; 0 for never.
  Size period;
};

/// From 0 up to 1, for the cell. Each `stream` is independent of the others.
Number random_of(const Lattice& at, int stream = 0);

/// Each octave has twice the frequency and half the weight, and the weights add up to 1.
Number noise_2d(const Lattice& at, int octaves);
Number noise_1d(const Lattice& at, int octaves);

/// A cell's random point, as the pixel sees it. Lengths are in cells.
struct Dot {
  Number dx;
  Number dy;
  Number distance;
  /// From 0 up to 1.
  Number luck;
};

/// The point of the cell `offset` away from the pixel's.
Dot dot_at(const Lattice& at, Point offset);
/// From that point to the nearest other one, up to 1.
Number room_at(const Lattice& at, Point offset);

struct Cellular {
  Dot nearest;
  Number second_distance;
};

/// Worley's noise.
Cellular cellular(const Lattice& at);

/// Calls `visit` for the offsets from -reach to reach along both axes.
void for_cells_within(int reach, const std::function<void(Point)>& visit);

}  // namespace spritebake::formula
