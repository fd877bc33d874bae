#include "formula/program.hpp"

#include <algorithm>

namespace spritebake::formula {
namespace {

/// The pixels are taken in reading order from number `first`, so a row of the program may span several of the image.
void fill_coordinate(Row& row, Op which, size_t first, int width) {
  int x = static_cast<int>(first % static_cast<size_t>(width));
  int y = static_cast<int>(first / static_cast<size_t>(width));
  for (float& value : row.values) {
    value = static_cast<float>(which == Op::x ? x : y);
    if (++x < width) continue;
    x = 0;
    ++y;
  }
}

}  // namespace

Digest Program::key() const {
  return hash_of("formula", size, bytes_of(std::span(constants)), bytes_of(std::span(steps)), channels);
}

Image evaluate(const Program& program) {
  std::vector<Row> rows(program.rows);
  for (const Instruction& constant : program.constants) run(constant, rows.data());
  Image image = Image::uninitialised(program.size);
  const std::span<Rgba> pixels = image.pixels();
  for (size_t first = 0; first < pixels.size(); first += row_length) {
    for (const Instruction& step : program.steps) {
      if (step.op == Op::x || step.op == Op::y) {
        fill_coordinate(rows[step.output], step.op, first, program.size.w);
      } else {
        run(step, rows.data());
      }
    }
    pack(program.channels, rows.data(), pixels.subspan(first, std::min(row_length, pixels.size() - first)));
  }
  return image;
}

}  // namespace spritebake::formula
