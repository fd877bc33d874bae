#include "codecs/png_reader.hpp"

#include <libdeflate.h>
#include <lodepng.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <numeric>
#include <vector>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "codecs/png_format.hpp"

namespace spritebake {
namespace {

constexpr const char* export_again = "export it again as PNG, or restore it from version control";

[[noreturn]] void refuse_impostor(std::string_view file) {
  if (file.empty()) throw Error({}, "this file is empty, not a PNG image", export_again);
  if (file.starts_with("version https://git-lfs")) {
    throw Error({}, "this is a Git LFS pointer, not the image itself", "run `git lfs pull`");
  }
  if (png_signature.starts_with(file)) throw Error({}, "this PNG file is cut short", export_again);
  if (file.starts_with("\x89PNG")) {
    throw Error({}, "this PNG file had its line ends converted as if it were text",
                "restore it, and put `*.png binary` in .gitattributes");
  }
  throw Error({}, "this is not a PNG file", export_again);
}

/// The chunks that affect pixels, each checked against its CRC. lodepng's own check is ten times
/// slower, and it refuses a whole image for a flaw in a text or colour-profile chunk that we would ignore.
std::vector<std::string_view> pixel_chunks(std::string_view file) {
  if (!file.starts_with(png_signature)) refuse_impostor(file);
  std::vector<std::string_view> kept;
  file.remove_prefix(png_signature.size());
  while (true) {
    const size_t length = read_big_endian(file);
    if (file.size() < length + 12) throw Error({}, "this PNG file is cut short", export_again);
    const std::string_view chunk = file.substr(0, length + 12);
    const std::string_view type = chunk.substr(4, 4);
    const bool ancillary = (type[0] & 0x20) != 0;
    if (libdeflate_crc32(0, type.data(), length + 4) != read_big_endian(chunk.substr(length + 8))) {
      throw Error({}, "this PNG file is damaged: a checksum does not match", export_again);
    }
    if (!ancillary || type == "tRNS") kept.push_back(chunk);
    if (type == "IEND") return kept;
    file.remove_prefix(chunk.size());
  }
}

bool inflate(std::string_view in, std::span<uint8_t> out, size_t& size) {
  thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return inflater && libdeflate_zlib_decompress(inflater.get(), in.data(), in.size(), out.data(), out.size(), &size) ==
                         LIBDEFLATE_SUCCESS;
}

/// The context is the most that the header allows the data to inflate to.
unsigned lodepng_hook(unsigned char** out, size_t* out_size, const unsigned char* in, size_t in_size,
                      const LodePNGDecompressSettings* settings) {
  const size_t bound = *static_cast<const size_t*>(settings->custom_context);
  std::free(*out);
  *out = static_cast<unsigned char*>(std::malloc(bound));
  return *out != nullptr && inflate({reinterpret_cast<const char*>(in), in_size}, {*out, bound}, *out_size) ? 0 : 1;
}

// lodepng's error codes.
constexpr unsigned unknown_filter = 36;
constexpr unsigned out_of_memory = 83;
constexpr unsigned hook_failed = 110;

void check(unsigned code) {
  if (code == 0) return;
  if (code == out_of_memory) throw std::bad_alloc();
  const char* reason = code == hook_failed ? "its pixel data does not inflate to its size" : lodepng_error_text(code);
  throw Error({}, fmt::format("this PNG file is damaged: {}", reason), export_again);
}

bool is_data(std::string_view chunk) { return chunk.substr(4, 4) == "IDAT"; }

Image decode_rgba(Size size, std::span<const std::string_view> data_chunks) {
  std::string joined;
  const auto data_of = [](std::string_view chunk) { return chunk.substr(8, chunk.size() - 12); };
  if (data_chunks.size() != 1) {
    joined.reserve(std::accumulate(data_chunks.begin(), data_chunks.end(), size_t{0},
                                   [](size_t sum, std::string_view chunk) { return sum + chunk.size(); }));
    for (const std::string_view chunk : data_chunks) joined += data_of(chunk);
  }
  // The rows are inflated into the image itself and unfiltered there. Spare rows make room for their filter bytes.
  Image image = Image::uninitialised({size.w, size.h + size.h / (4 * size.w) + 1});
  const std::span rows(reinterpret_cast<uint8_t*>(image.pixels().data()),
                       size.area() * sizeof(Rgba) + static_cast<size_t>(size.h));
  image.crop_in_place(rect_of(size));
  size_t found = 0;
  const std::string_view deflated = data_chunks.size() == 1 ? data_of(data_chunks.front()) : joined;
  if (!inflate(deflated, rows, found) || found != rows.size()) check(hook_failed);
  if (!unfilter_rows(image, rows)) check(unknown_filter);
  return image;
}

/// `state` has inspected the header.
Image decode_any(Size size, std::span<const std::string_view> chunks, lodepng::State& state) {
  std::string file(png_signature);
  for (const std::string_view chunk : chunks) file += chunk;
  auto w = static_cast<unsigned>(size.w);
  auto h = static_cast<unsigned>(size.h);
  // Interlacing gives under 2h + 7 rows, each with a filter byte and up to a byte of padding.
  size_t bound = lodepng_get_raw_size(w, h, &state.info_png.color) + 4 * size_t{h} + 14;
  state.decoder.zlibsettings.custom_zlib = lodepng_hook;
  state.decoder.zlibsettings.custom_context = &bound;
  state.decoder.color_convert = 0;
  unsigned char* stored = nullptr;
  const unsigned code =
      lodepng_decode(&stored, &w, &h, &state, reinterpret_cast<const unsigned char*>(file.data()), file.size());
  const std::unique_ptr<unsigned char, void (*)(void*)> owner(stored, std::free);
  check(code);

  Image image = Image::uninitialised(size);
  const LodePNGColorMode rgba = lodepng_color_mode_make(LCT_RGBA, 8);
  check(lodepng_convert(reinterpret_cast<unsigned char*>(image.pixels().data()), stored, &rgba, &state.info_png.color,
                        w, h));
  return image;
}

}  // namespace

Image decode_png(std::string_view file, ImageLimit limit) {
  const std::vector<std::string_view> chunks = pixel_chunks(file);
  lodepng::State state;
  state.decoder.ignore_crc = 1;
  unsigned w = 0;
  unsigned h = 0;
  const std::string header = std::string(png_signature).append(chunks.front());
  check(lodepng_inspect(&w, &h, &state, reinterpret_cast<const unsigned char*>(header.data()), header.size()));
  if (limit == ImageLimit::source || std::max(w, h) > limits::image_side) check_image_size(w, h);

  const Size size{static_cast<int>(w), static_cast<int>(h)};
  const LodePNGInfo& info = state.info_png;
  const auto inner = std::span(chunks).subspan(1, chunks.size() - 2);
  const bool is_plain_rgba = info.color.colortype == LCT_RGBA && info.color.bitdepth == 8 &&
                             info.interlace_method == 0 && std::ranges::all_of(inner, is_data);
  return is_plain_rgba ? decode_rgba(size, inner) : decode_any(size, chunks, state);
}

Size declared_png_size(std::string_view start) {
  if (start.size() < 24 || !start.starts_with(png_signature)) return {};
  const uint32_t w = read_big_endian(start.substr(16));
  const uint32_t h = read_big_endian(start.substr(20));
  return std::max(w, h) > limits::image_side ? Size{} : Size{static_cast<int>(w), static_cast<int>(h)};
}

std::string lodepng_version() { return LODEPNG_VERSION_STRING; }

}  // namespace spritebake
