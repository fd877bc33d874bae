// The operations of a formula while it is compiled. Each is kept once, and one of constants is folded to a constant.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>

#include "formula/program.hpp"

namespace spritebake::formula {

class Graph;

/// A number at every pixel. Arithmetic on it adds operations to its graph.
struct Number {
  Graph* graph = nullptr;
  uint32_t node = 0;

  /// Its value, if that is the same everywhere.
  std::optional<float> constant() const;
};

/// Errors that it throws have no position.
class Graph {
 public:
  Number constant(float value);
  /// The instruction's inputs are nodes.
  Number add(const Instruction& instruction);
  std::optional<float> constant_at(uint32_t node) const;

  /// Leaves out what the channels do not need. Throws if drawing that size would be too much work.
  Program finish(const std::array<Number, 4>& channels, Size size) const;

 private:
  std::optional<float> folded(const Instruction& instruction);

  std::vector<Instruction> nodes_;
  std::map<Instruction, uint32_t> known_;
  std::vector<Row> scratch_{4};
};

/// A Number, or a float that becomes one beside a Number.
struct Operand {
  Operand(Number given) : number(given) {}  // NOLINT(google-explicit-constructor)
  Operand(float given) : value(given) {}    // NOLINT(google-explicit-constructor)

  Number number;
  float value = 0;
};

/// At least one operand is a Number.
Number apply(Op op, Operand a, Operand b = 0.F, Operand c = 0.F);

inline Number operator+(Operand a, Operand b) { return apply(Op::add, a, b); }
inline Number operator-(Operand a, Operand b) { return apply(Op::subtract, a, b); }
inline Number operator*(Operand a, Operand b) { return apply(Op::multiply, a, b); }
inline Number operator/(Operand a, Operand b) { return apply(Op::divide, a, b); }
inline Number less(Operand a, Operand b) { return apply(Op::less, a, b); }
inline Number least(Operand a, Operand b) { return apply(Op::min, a, b); }
inline Number most(Operand a, Operand b) { return apply(Op::max, a, b); }
inline Number choose(Operand condition, Operand then, Operand otherwise) {
  return apply(Op::select, condition, then, otherwise);
}
inline Number whole_part(Number a) { return apply(Op::floor, a); }
inline Number modulo(Number a, Operand b) { return a - b * whole_part(a / b); }
inline Number saturated(Number a) { return least(most(0.F, a), 1.F); }
inline Number length(Number x, Number y) { return apply(Op::sqrt, x * x + y * y); }

// Noise and random points, built from a graph's operations.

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
