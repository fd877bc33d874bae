// Prints the millions of points a second, on one core, of our 2-D Perlin noise and then of stb_perlin's.
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

#include <algorithm>
#include <chrono>

#include "formula/program.hpp"

namespace spritebake::formula {
namespace {

constexpr int rows_in_a_round = 4096;
constexpr float step = 1 / 16.3F;

/// `fill` sets row 2 to the noise at the coordinates in rows 0 and 1.
template <class Fill>
double millions_a_second(Fill fill) {
  std::vector<Row> rows(3);
  for (size_t x = 0; x < row_length; ++x) rows[0].values[x] = static_cast<float>(x) * step;
  std::vector<double> seconds(21);
  for (double& time : seconds) {
    const auto start = std::chrono::steady_clock::now();
    for (int y = 0; y < rows_in_a_round; ++y) {
      rows[1].values.fill(static_cast<float>(y) * step);
      fill(rows.data());
      asm volatile("" : : "r"(rows.data()) : "memory");  // the values count as used
    }
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(seconds.begin(), seconds.end());
  return rows_in_a_round * row_length / seconds[seconds.size() / 2] / 1e6;
}

void our_noise(Row* rows) { run({.op = Op::perlin, .inputs = {0, 1}, .argument = 1, .output = 2}, rows); }

/// It has three dimensions only. With a constant z the compiler drops what it can.
void stb_noise(Row* rows) {
  for (size_t i = 0; i < row_length; ++i)
    rows[2].values[i] = stb_perlin_noise3(rows[0].values[i], rows[1].values[i], 0, 0, 0, 0);
}

}  // namespace
}  // namespace spritebake::formula

int main() {  // NOLINT(bugprone-exception-escape): a benchmark may end abruptly
  using namespace spritebake::formula;
  fmt::print("{:.0f} {:.0f}\n", millions_a_second(our_noise), millions_a_second(stb_noise));
}
