// A compiled formula: a list of operations on rows of 32-bit floats, with no branches.
//
// Every operation is made of IEEE + - * / sqrt floor, comparisons and integer arithmetic, in a fixed order. So each
// SIMD target gives the same bytes. No result depends on the sign of a zero or the payload of a NaN, in which targets
// differ.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <tuple>
#include <vector>

#include "base/hash.hpp"
#include "image/image.hpp"

namespace spritebake::formula {

/// Of the inputs a, b and c. Comparisons give 0 or 1.
enum class Op : uint32_t {
  x,
  y,
  /// The float whose bits are the `argument`.
  constant,
  add,
  subtract,
  multiply,
  /// 0 if b is 0.
  divide,
  min,
  max,
  less,
  less_or_equal,
  equal,
  /// b unless a is 0, and then c.
  select,
  floor,
  abs,
  /// 0 if a is negative.
  sqrt,
  /// Of degrees. Exact wherever the result is rational.
  sin,
  /// From 0 up to 1, for the whole parts of a and b and the seed in `argument`.
  random,
  /// One octave at (a, b), for the seed in `argument`.
  perlin,
};

struct Instruction {
  Op op = Op::constant;
  /// Numbers of rows.
  std::array<uint32_t, 3> inputs{};
  uint32_t argument = 0;
  /// After how many lattice cells `perlin` repeats; 0 for never.
  Size period;
  uint32_t output = 0;

  // Written out, since libc++ 16 has no three-way comparison of arrays.
  bool operator<(const Instruction& other) const {
    return std::tie(op, inputs[0], inputs[1], inputs[2], argument, period, output) <
           std::tie(other.op, other.inputs[0], other.inputs[1], other.inputs[2], other.argument, other.period,
                    other.output);
  }
};

struct Program {
  Size size;
  uint32_t rows = 0;
  /// Those that fill a row of their own once.
  std::vector<Instruction> constants;
  std::vector<Instruction> steps;
  /// The rows that end up with red, green, blue and alpha, from 0 to 255.
  std::array<uint32_t, 4> channels{};

  Digest key() const;
};

using SharedProgram = std::shared_ptr<const Program>;

/// Pixels that are evaluated at once. The rows in use then stay in the processor's first cache.
constexpr size_t row_length = 256;

struct alignas(64) Row {
  std::array<float, row_length> values;
};

/// Sets the first `count` values of the output row, and perhaps more. The operation is neither `x` nor `y`.
void run(const Instruction& instruction, Row* rows, size_t count = row_length);
/// Clamps and rounds the channels of the first `out.size()` pixels. What is no number becomes 0.
void pack(const std::array<uint32_t, 4>& channels, const Row* rows, std::span<Rgba> out);

Image evaluate(const Program& program);

}  // namespace spritebake::formula
