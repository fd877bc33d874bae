#include <lodepng.h>

#include <algorithm>
#include <bit>
#include <random>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "codecs/decoders.hpp"
#include "codecs/deflate.hpp"
#include "codecs/png_format.hpp"
#include "codecs/png_reader.hpp"
#include "codecs/png_writer.hpp"
#include "support/catch.hpp"
#include "support/test_project.hpp"

namespace spritebake {
namespace {

// The tests keep to lodepng's C functions, which link with any C++ library.
using LodepngBytes = std::unique_ptr<unsigned char, void (*)(void*)>;

/// Decodes with lodepng's own inflate and checksums, which share nothing with our writer.
bool decodes_to(const std::string& file, const Image& image) {
  unsigned char* pixels = nullptr;
  unsigned w = 0;
  unsigned h = 0;
  const unsigned code =
      lodepng_decode32(&pixels, &w, &h, reinterpret_cast<const unsigned char*>(file.data()), file.size());
  const LodepngBytes owner(pixels, std::free);
  return code == 0 && static_cast<int>(w) == image.width() &&
         bytes_of(std::span(pixels, size_t{4} * w * h)) == bytes_of(image.pixels());
}

Image gradient(Size size) {
  Image image(size);
  for (int y = 0; y < size.h; ++y) {
    for (int x = 0; x < size.w; ++x) {
      image.at(x, y) = {static_cast<uint8_t>(x + y), static_cast<uint8_t>(x * x / 97), static_cast<uint8_t>(y), 255};
    }
  }
  return image;
}

std::string encode_page(const Image& image, Compression compression = Compression::standard) {
  std::vector<std::string> bands;
  for (int y = 0, step = band_rows(image.width()); y < image.height(); y += step)
    bands.push_back(encode_band(crop(image, {0, y, image.width(), std::min(step, image.height() - y)}), compression));
  return assemble_png(image.size(), bands);
}

/// A file of these chunks, after a header for 8 bits a channel.
std::string png_of(Size size, LodePNGColorType type, std::vector<std::pair<std::string, std::string>> chunks) {
  const std::string sides = big_endian(static_cast<uint32_t>(size.w)) + big_endian(static_cast<uint32_t>(size.h));
  chunks.insert(chunks.begin(), {"IHDR", sides + std::string{8, static_cast<char>(type), 0, 0, 0}});
  chunks.emplace_back("IEND", "");
  std::string file(png_signature);
  for (const auto& [name, data] : chunks) {
    const std::string both = name + data;
    const unsigned crc = lodepng_crc32(reinterpret_cast<const unsigned char*>(both.data()), both.size());
    file.append(big_endian(static_cast<uint32_t>(data.size()))).append(both).append(big_endian(crc));
  }
  return file;
}

/// It has no checksum, which the reader does not need.
std::string zlib_stream(std::string_view bytes) {
  return "\x78\x9C" + deflate_piece(bytes, 6).append(final_deflate_block);
}

}  // namespace

TEST_CASE("bands join into a PNG that another decoder reads") {
  std::mt19937 random(1);
  // Between them: stored, fixed and dynamic blocks, several blocks to a band, several bands, and each filter.
  std::vector<Image> images = {random_image({700, 400}, random), gradient({600, 500}), Image({1, 1}),
                               Image({2000, 200})};
  for (Rgba& pixel : images[0].run(0, 0, 700 * 150)) pixel.a = static_cast<uint8_t>(random());
  for (int side = 1; side < 40; ++side) images.push_back(block({side, 7}, {0, 0, side / 2, 3}));
  for (const Compression compression : {Compression::fast, Compression::standard, Compression::best}) {
    for (const Image& image : images) {
      INFO(image.size());
      const std::string file = encode_page(image, compression);
      CHECK(decodes_to(file, image));
      CHECK(decode_png(file) == image);
    }
  }
}

TEST_CASE("matches of any length and distance, and codes of any depth, come back the same") {
  std::mt19937 random(2);
  for (int round = 0; round < 40; ++round) {
    Image image({1 + static_cast<int>(random() % 900), 1 + static_cast<int>(random() % 150)});
    const std::span<Rgba> pixels = image.pixels();
    // Each value is half as common as the one before, which asks for codes longer than deflate allows.
    const auto skewed = [&] { return static_cast<uint8_t>(std::countr_zero(random() | 1U << 30)); };
    for (size_t i = 0; i < pixels.size();) {
      pixels[i++] = {skewed(), skewed(), skewed(), static_cast<uint8_t>(round % 2 == 0 ? random() : skewed())};
      const size_t distance = 1 + random() % std::min<size_t>(i, size_t{2} << random() % 15);
      for (size_t left = random() % (size_t{1} << round % 9); left > 0 && i < pixels.size(); --left, ++i) {
        pixels[i] = pixels[i - distance];
      }
    }
    INFO("round " << round);
    CHECK(decodes_to(encode_page(image, Compression::fast), image));
    CHECK(decodes_to(encode_png(image), image));
  }
}

TEST_CASE("every instruction set deflates to the same bytes, and counting gives their number") {
  std::mt19937 random(5);
  for (int round = 0; round < 30; ++round) {
    const size_t row_size = 1 + 4 * (1 + random() % (size_t{2} << round % 10));
    std::string rows(row_size * (1 + random() % 150), '\0');
    for (size_t i = 0; i < rows.size();) {
      rows[i++] = static_cast<char>(random() % (round % 2 == 0 ? 256 : 3));
      const size_t distance = 1 + random() % std::min<size_t>(i, size_t{2} << random() % 16);
      for (size_t left = random() % (size_t{1} << round % 11); left > 0 && i < rows.size(); --left, ++i)
        rows[i] = rows[i - distance];
    }
    const std::string padded = rows + std::string(pixel_read_ahead, '\0');
    const std::string_view view(padded.data(), rows.size());
    const std::string piece = deflate_pixel_rows(view, row_size);
    for (const std::string& target : simd_targets()) {
      INFO("round " << round << ", " << target);
      use_simd_target(target);
      CHECK((deflate_pixel_rows(view, row_size) == piece));
      CHECK(deflated_pixel_rows_size(view, row_size) == piece.size());
    }
    use_simd_target("");
  }
}

TEST_CASE("a stream that is cut short is an error, though zeros would complete it") {
  const std::string stream = zlib_stream(std::string(size_t{20} * (1 + 4 * 30), '\0'));
  REQUIRE(stream.back() == 0);
  CHECK(decode_png(png_of({30, 20}, LCT_RGBA, {{"IDAT", stream}})) == Image({30, 20}));
  for (size_t size = 0; size < stream.size(); ++size)
    CHECK_THROWS_AS(decode_png(png_of({30, 20}, LCT_RGBA, {{"IDAT", stream.substr(0, size)}})), Error);
}

TEST_CASE("an index past the palette is opaque black") {
  const Image image = decode_png(
      png_of({3, 1}, LCT_PALETTE, {{"PLTE", "abcdef"}, {"tRNS", "g"}, {"IDAT", zlib_stream({"\0\0\1\xFF", 4})}}));
  CHECK(image.at(0, 0) == Rgba{'a', 'b', 'c', 'g'});
  CHECK(image.at(1, 0) == Rgba{'d', 'e', 'f', 255});
  CHECK(image.at(2, 0) == Rgba{0, 0, 0, 255});
}

TEST_CASE("an image's bytes do not depend on what was encoded before it") {
  std::mt19937 random(3);
  const Image image = block({31, 9}, {2, 1, 29, 8});
  const std::string first = encode_page(image);
  encode_page(random_image({300, 300}, random));
  CHECK(encode_page(image) == first);
}

TEST_CASE("each row filter of an RGBA file is undone") {
  std::mt19937 random(4);
  Image image = random_image({67, 43}, random);
  // Flat areas take a shorter way.
  paste(image, Image({40, 15}), {0, 3});
  paste(image, Image({45, 15}, {9, 200, 31, 128}), {22, 14});
  for (const LodePNGFilterStrategy filter : {LFS_ZERO, LFS_ONE, LFS_TWO, LFS_THREE, LFS_FOUR, LFS_ENTROPY}) {
    lodepng::State state;
    state.encoder.auto_convert = 0;
    state.encoder.filter_strategy = filter;
    unsigned char* file = nullptr;
    size_t size = 0;
    const unsigned code =
        lodepng_encode(&file, &size, reinterpret_cast<const unsigned char*>(image.pixels().data()), 67, 43, &state);
    const LodepngBytes owner(file, std::free);
    REQUIRE(code == 0);
    for (const std::string& target : simd_targets()) {
      use_simd_target(target);
      CHECK(decode_png(bytes_of(std::span(file, size))) == image);
    }
  }
  use_simd_target("");
}

TEST_CASE("a gradient is filtered") {
  const Image image = gradient({600, 500});
  CHECK(encode_page(image).size() * 4 < encode_page(image, Compression::fast).size());
}

TEST_CASE("painted art is filtered, and is never larger at the best compression") {
  std::mt19937 random(5);
  // Each pixel is a noisy copy of its left or its upper neighbour, by blocks, which only Paeth's filter follows.
  Image image = random_image({640, 200}, random);
  for (int y = 1; y < image.height(); ++y) {
    for (int x = 1; x < image.width(); ++x) {
      Rgba pixel = x / 40 % 2 == 0 ? image.at(x - 1, y) : image.at(x, y - 1);
      pixel.g = static_cast<uint8_t>(pixel.g + random() % 3);
      image.at(x, y) = pixel;
    }
  }
  const std::string file = encode_page(image);
  CHECK(decodes_to(file, image));
  CHECK(file.size() * 10 < encode_page(image, Compression::fast).size() * 9);
  CHECK(encode_page(image, Compression::best).size() <= file.size());
  CHECK(encode_png(image) == file);
}

TEST_CASE("every prefix of a PNG's pixels, and every changed byte of them, is an error") {
  const Image image = block({9, 9}, {1, 1, 4, 4});
  const std::string file = encode_png(image);
  constexpr size_t end_chunk_size = 12;
  for (size_t length = 0; length < file.size(); ++length) {
    INFO(length);
    if (length >= file.size() - end_chunk_size) {
      CHECK(decode_png(file.substr(0, length)) == image);
      continue;
    }
    CHECK_THROWS_AS(decode_png(file.substr(0, length)), Error);
    std::string damaged = file;
    damaged[length] ^= 0x10;
    CHECK_THROWS_AS(decode_png(damaged), Error);
  }
}

TEST_CASE("a file that is not a PNG is named for what it is") {
  CHECK_THAT(error_of([] { decode_image("\xFF\xD8\xFF\xE0 JFIF"); }), mentions("JPEG"));
  CHECK_THAT(error_of([] { decode_image("version https://git-lfs.github.com/spec/v1\n"); }), mentions("git lfs pull"));
  CHECK_THAT(error_of([] { decode_png("\x89PNG\n\x1a\n...."); }), mentions("line ends"));
}

}  // namespace spritebake
