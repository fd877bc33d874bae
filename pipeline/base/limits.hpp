// Input past these limits is refused before any large allocation. docs/rules.md lists them for users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace spritebake::limits {

constexpr int image_side = 16384;
constexpr int64_t image_pixels = int64_t{1} << 26;
/// Enough for the largest image at 16 bits a channel, stored without compression, plus the file's other chunks.
constexpr uint64_t image_file_bytes = uint64_t{640} << 20;
/// The most frames, and the most pixels in all frames together, of one animated GIF, PNG or WebP file.
/// `movie_pixels` also limits the pixels of the sprites that are cut from one file, and of one font's glyphs.
constexpr size_t movie_frames = 65'536;
constexpr uint64_t movie_pixels = uint64_t{1} << 27;

/// The size of an SVG file together with the images that it links to.
constexpr uint64_t svg_bytes = uint64_t{64} << 20;
constexpr uint64_t font_file_bytes = uint64_t{256} << 20;
constexpr size_t glyphs = 65'536;
constexpr uint64_t json_bytes = uint64_t{64} << 20;
/// The limit for files that spritebake itself wrote. It allows the largest page, or a manifest of the most sprites.
constexpr uint64_t written_file_bytes = uint64_t{2} << 30;
constexpr int nesting = 256;
constexpr int frame_ms = 3'600'000;
constexpr int repeat = 65'536;
constexpr size_t sprites = 2'000'000;
/// The frames of all of an atlas's animations together.
constexpr size_t frames = 4'000'000;
/// A parsed value takes over 100 bytes, so 64 MiB of "0,0,0" would take gigabytes.
constexpr size_t json_values = 2'000'000;
/// A pin file takes up to seven values a sprite.
constexpr size_t pin_file_values = 8 * sprites;
/// The most named boxes that one sprite may have. The same limit applies to its points.
constexpr size_t marks = 256;
/// The colours in one swap. Each costs a comparison for every pixel.
constexpr int swaps = 1024;

}  // namespace spritebake::limits
