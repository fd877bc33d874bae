// bench_bc7 EFFORT WIDTH HEIGHT reads RGBA pixels from standard input, and writes their BC7 blocks to standard output.
#include "codecs/bc7.hpp"

#include <cstdio>

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): a benchmark may end abruptly
  using namespace spritebake;
  if (count != 4) return 2;
  const Words efforts = {"fast", "default", "best"};
  const auto effort = static_cast<Compression>(std::ranges::find(efforts, arguments[1]) - efforts.begin());
  Image page = Image::uninitialised({std::stoi(arguments[2]), std::stoi(arguments[3])});
  if (std::fread(page.pixels().data(), page.pixels().size_bytes(), 1, stdin) != 1) return 1;
  const std::string blocks = encode_bc7(page, effort, AlphaMeaning::straight);
  return std::fwrite(blocks.data(), blocks.size(), 1, stdout) == 1 ? 0 : 1;
}
