#include "codecs/bc7.hpp"

#include <random>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "codecs/texture_containers.hpp"
#include "image/edges.hpp"
#include "support/catch.hpp"

namespace spritebake {
namespace {

constexpr Compression every_effort[] = {Compression::fast, Compression::standard, Compression::best};

/// Each block has a few colours of its own, often extreme ones, and some noise. Those of the top half are opaque.
Image awkward_blocks() {
  std::mt19937 chance(5);  // NOLINT(cert-msc*): the same picture every time
  const auto channel = [&] { return static_cast<uint8_t>(chance() % 3 == 0 ? chance() % 2 * 255 : chance()); };
  Image image({100, 64});
  for (int block = 0; block < 25 * 16; ++block) {
    std::vector<Rgba> colors(1 + chance() % 5);
    for (Rgba& color : colors) color = {channel(), channel(), channel(), block < 25 * 8 ? uint8_t{255} : channel()};
    const auto noise = 1 + chance() % 3 * 8;
    for (int i = 0; i < 16; ++i) {
      Rgba& pixel = image.at(block % 25 * 4 + i % 4, block / 25 * 4 + i / 4);
      pixel = colors[chance() % colors.size()];
      pixel.g ^= static_cast<uint8_t>(chance() % noise);
    }
  }
  return image;
}

Image through_bc7(const Image& image, Compression effort, AlphaMeaning alpha) {
  return decode_bc7(encode_bc7(image, effort, alpha), image.size());
}

TEST_CASE("a BC7 block of one colour is exact") {
  Image image({4, 4 * 256});
  for (int y = 0; y < image.height(); ++y) {
    const int n = y / 4;
    std::ranges::fill(image.row(y), Rgba{static_cast<uint8_t>(n), static_cast<uint8_t>(255 - n),
                                         static_cast<uint8_t>(7 * n), static_cast<uint8_t>(3 * n)});
  }
  CHECK(through_bc7(image, Compression::fast, AlphaMeaning::straight) == image);
}

TEST_CASE("BC7 keeps clear pixels clear and opaque blocks opaque") {
  for (const AlphaMeaning alpha : {AlphaMeaning::straight, AlphaMeaning::premultiplied, AlphaMeaning::data}) {
    Image image = awkward_blocks();
    if (alpha == AlphaMeaning::premultiplied) premultiply_pixels(image.pixels());
    for (const Compression effort : every_effort) {
      const Image decoded = through_bc7(image, effort, alpha);
      int faults = 0;
      for (size_t i = 0; i < image.pixels().size(); ++i) {
        const Rgba pixel = decoded.pixels()[i];
        const bool is_clear = alpha == AlphaMeaning::premultiplied ? pixel == clear_pixel : pixel.a == 0;
        if ((image.pixels()[i].a == 0 && !is_clear) || (i < image.pixels().size() / 2 && pixel.a != 255)) ++faults;
      }
      CHECK(faults == 0);
    }
  }
}

TEST_CASE("a BC7 block's bytes depend on neither its neighbours nor the instruction set") {
  const Image image = awkward_blocks();
  for (const Compression effort : every_effort) {
    const std::string blocks = encode_bc7(image, effort, AlphaMeaning::straight);
    std::string alone;
    for (int x = 0; x < image.width(); x += 4)
      alone += encode_bc7(crop(image, {x, 60, 4, 4}), effort, AlphaMeaning::straight);
    CHECK(blocks.ends_with(alone));
    for (const std::string& target : simd_targets()) {
      use_simd_target(target);
      CHECK(hash_bytes(encode_bc7(image, effort, AlphaMeaning::straight)) == hash_bytes(blocks));
    }
    use_simd_target("");
  }
}

TEST_CASE("every start of a KTX or DDS file is refused") {
  const std::string blocks[] = {std::string(32, 'x')};
  const TextureShape shape{.size = {8, 4}};
  for (const std::string& file : {write_ktx(shape, blocks), write_dds(shape, blocks)}) {
    CHECK(read_texture(file).second == blocks[0]);
    for (size_t length = 0; length < file.size(); ++length)
      CHECK_THROWS_AS(read_texture(std::string_view(file).substr(0, length)), Error);
  }
}

}  // namespace
}  // namespace spritebake
