// Each compression level is a list of stages. A stage tries a few encodings on the blocks whose error is still above
// the stage's threshold, so most of the time goes to the hard blocks.
#include "codecs/bc7.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "base/progress.hpp"
#include "codecs/bc7_search.hpp"

namespace spritebake {
namespace bc7 {
namespace {

enum class Blocks : uint8_t { opaque, with_alpha };

struct Stage {
  Blocks blocks;
  /// The stage works only on blocks whose mean squared error per channel is above `bar` / 4.
  int bar;
  int rounds;
  /// The encodings to try. If they use partitions, the partitions are ranked for the mode of the first trial.
  std::vector<Trial> trials;
};

std::vector<Trial> partitions(std::initializer_list<uint8_t> numbers, uint8_t count) {
  std::vector<Trial> trials;
  for (const uint8_t mode : numbers) {
    for (uint8_t rank = 0; rank < count; ++rank) trials.push_back({mode, rank});
  }
  return trials;
}

/// Trials of mode 5 and of both index selections of mode 4, with each of `channels` as the separately coded channel.
std::vector<Trial> lone(std::initializer_list<uint8_t> channels) {
  std::vector<Trial> trials;
  for (const uint8_t channel : channels)
    trials.insert(trials.end(), {{5, 0, channel}, {4, 0, channel}, {4, 0, channel, true}});
  return trials;
}

/// Every block is encoded by one of the first two stages, because its error starts above any threshold.
std::vector<Stage> stages_of(Compression effort) {
  using enum Blocks;
  const std::vector<Trial> one_line = {{6}};
  const std::vector<Trial> lone_alpha = {{5}};
  const std::vector<Trial> other_alpha_modes = {{6}, {4}, {4, 0, 3, true}};
  switch (effort) {
    case Compression::fast:
      return {{opaque, 0, 1, one_line},
              {with_alpha, 0, 1, lone_alpha},
              {with_alpha, 16, 1, other_alpha_modes},
              {opaque, 32, 1, partitions({1}, 1)}};
    case Compression::standard:
      return {{opaque, 0, 1, one_line},
              {with_alpha, 0, 1, lone_alpha},
              {with_alpha, 3, 1, other_alpha_modes},
              {opaque, 4, 1, partitions({1, 3}, 1)},
              {with_alpha, 24, 1, partitions({7}, 2)},
              {opaque, 80, 1, partitions({2}, 1)}};
    case Compression::best: break;
  }
  return {{opaque, 0, 3, one_line},
          {with_alpha, 0, 3, one_line},
          {opaque, 0, 2, lone({0, 1, 2})},
          {with_alpha, 0, 3, lone({3, 0, 1, 2})},
          {opaque, 0, 2, partitions({1, 3}, most_partitions)},
          {with_alpha, 0, 3, partitions({7}, most_partitions)},
          {opaque, 4, 2, partitions({2}, most_partitions)},
          {opaque, 4, 2, partitions({0}, 4)}};
}

/// For each 8-bit value, a pair of mode 5 endpoints that interpolates to exactly that value at index 1.
const std::array<std::array<uint8_t, 2>, 256>& exact_ends() {
  static const auto table = [] {
    std::array<std::array<uint8_t, 2>, 256> ends = {};
    for (int gap = 2; gap >= 0; --gap) {
      for (int code = 0; code + gap < 128; ++code) {
        const auto low = static_cast<uint8_t>(widened(code, 7));
        const auto high = static_cast<uint8_t>(widened(code + gap, 7));
        ends[static_cast<size_t>(interpolated(low, high, 1, 2))] = {low, high};
        ends[static_cast<size_t>(interpolated(high, low, 1, 2))] = {high, low};
      }
    }
    return ends;
  }();
  return table;
}

std::array<char, block_bytes> flat_block(Rgba color) {
  Block block{.mode = 5, .indices = {0x1111'1111'1111'1111, 0}};
  const auto& ends = exact_ends();
  for (size_t end = 0; end < 2; ++end)
    block.ends[0][end] =
        std::bit_cast<uint32_t>(Rgba{ends[color.r][end], ends[color.g][end], ends[color.b][end], color.a});
  std::array<char, block_bytes> bytes = {};
  write_block(block, bytes);
  return bytes;
}

void run_stages(std::span<Search> searches, std::span<const Stage> stages, AlphaMeaning alpha) {
  constexpr int error_per_quarter = 64 * 4 * block_pixels / 4;
  std::vector<Search*> chosen;
  for (const Stage& stage : stages) {
    chosen.clear();
    for (Search& search : searches) {
      if (search.is_opaque == (stage.blocks == Blocks::opaque) && search.error > stage.bar * error_per_quarter)
        chosen.push_back(&search);
    }
    if (const Mode& mode = modes[stage.trials.front().mode]; mode.subsets > 1) rank_partitions(chosen, mode, alpha);
    run_trials(chosen, stage.trials, stage.rounds, alpha);
  }
}

Point corner_of(size_t block, int width) {
  const auto across = static_cast<size_t>(width / block_side);
  return {static_cast<int>(block % across) * block_side, static_cast<int>(block / across) * block_side};
}

}  // namespace
}  // namespace bc7

std::string encode_bc7(const Image& image, Compression effort, AlphaMeaning alpha) {
  using namespace bc7;
  assert(image.width() % block_side == 0 && image.height() % block_side == 0);
  const std::vector<Stage> stages = stages_of(effort);
  const size_t count = image.size().count() / block_pixels;
  std::string bytes(count * block_bytes, '\0');
  const auto bytes_at = [&](size_t block) {
    return std::span(bytes).subspan(block * block_bytes).first<block_bytes>();
  };

  // A batch of this size fits in the CPU cache, and still leaves the late stages enough blocks to fill their vectors.
  constexpr size_t most_searches = 2048;
  std::vector<Search> searches;
  std::vector<size_t> places;
  std::pair last_flat(clear_pixel, flat_block(clear_pixel));
  for (size_t block = 0; block < count; ++block) {
    Search search;
    const Point corner = corner_of(block, image.width());
    for (int y = 0; y < block_side; ++y)
      std::ranges::copy(image.run(corner.x, corner.y + y, block_side),
                        search.pixels.begin() + ptrdiff_t{block_side} * y);
    if (const Rgba color = search.pixels[0]; std::ranges::count(search.pixels, color) == block_pixels) {
      if (color != last_flat.first) last_flat = {color, flat_block(color)};
      std::ranges::copy(last_flat.second, bytes_at(block).begin());
    } else {
      search.is_opaque = std::ranges::all_of(search.pixels, [](Rgba pixel) { return pixel.a == 255; });
      searches.push_back(search);
      places.push_back(block);
    }
    if (searches.size() < most_searches && block + 1 < count) continue;
    stop_if_interrupted();
    run_stages(searches, stages, alpha);
    for (size_t i = 0; i < searches.size(); ++i) write_block(searches[i].best, bytes_at(places[i]));
    searches.clear();
    places.clear();
  }
  return bytes;
}

Image decode_bc7(std::string_view blocks, Size size) {
  using namespace bc7;
  Image image = Image::uninitialised(size);
  for (size_t block = 0; block < size.area() / block_pixels; ++block) {
    const auto pixels = decode_block(std::span(blocks).subspan(block * block_bytes).first<block_bytes>());
    const Point corner = corner_of(block, size.w);
    for (int y = 0; y < block_side; ++y)
      std::copy_n(pixels.begin() + ptrdiff_t{block_side} * y, block_side, &image.at(corner.x, corner.y + y));
  }
  return image;
}

}  // namespace spritebake
