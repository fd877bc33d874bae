#include "image/png_reader.hpp"

#include <libdeflate.h>
#include <lodepng.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "image/png_format.hpp"

namespace spritebake {
namespace {

constexpr const char* export_again = "export it again as PNG, or restore it from version control";

[[noreturn]] void refuse_impostor(std::string_view file) {
  if (file.empty()) throw Error({}, "this file is empty, not a PNG image", export_again);
  if (file.starts_with("version https://git-lfs")) {
    throw Error({}, "this is a Git LFS pointer, not the image itself", "run `git lfs pull`");
  }
  if (png_signature.starts_with(file)) throw Error({}, "this PNG file is cut short", export_again);
  constexpr std::pair<std::string_view, const char*> formats[] = {
      {"\xFF\xD8\xFF", "JPEG"}, {"GIF8", "GIF"}, {"BM", "BMP"}, {"RIFF", "WebP"}, {"8BPS", "Photoshop"}};
  for (const auto& [magic, name] : formats) {
    if (file.starts_with(magic)) {
      throw Error({}, fmt::format("this is a {} file, whatever its name says", name), "export it as PNG");
    }
  }
  if (file.starts_with("\x89PNG")) {
    throw Error({}, "this PNG file had its line ends converted as if it were text",
                "restore it, and put `*.png binary` in .gitattributes");
  }
  throw Error({}, "this is not a PNG file", export_again);
}

/// The file with only the chunks that affect pixels, each checked against its CRC. lodepng's own check is ten times
/// slower, and it refuses a whole image for a flaw in a text or colour-profile chunk that we would ignore.
std::string pixel_chunks(std::string_view file) {
  if (!file.starts_with(png_signature)) refuse_impostor(file);
  std::string kept(png_signature);
  kept.reserve(file.size());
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
    if (!ancillary || type == "tRNS") kept += chunk;
    if (type == "IEND") return kept;
    file.remove_prefix(chunk.size());
  }
}

/// lodepng's hook. The context is the most that the header allows the data to inflate to.
unsigned inflate(unsigned char** out, size_t* out_size, const unsigned char* in, size_t in_size,
                 const LodePNGDecompressSettings* settings) {
  thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  const size_t bound = *static_cast<const size_t*>(settings->custom_context);
  std::free(*out);
  *out = static_cast<unsigned char*>(std::malloc(bound));
  if (*out == nullptr || !inflater) return 1;
  return libdeflate_zlib_decompress(inflater.get(), in, in_size, *out, bound, out_size) == LIBDEFLATE_SUCCESS ? 0 : 1;
}

void check(unsigned code) {
  constexpr unsigned out_of_memory = 83;
  constexpr unsigned hook_failed = 110;
  if (code == 0) return;
  if (code == out_of_memory) throw std::bad_alloc();
  const char* reason = code == hook_failed ? "its pixel data does not inflate to its size" : lodepng_error_text(code);
  throw Error({}, fmt::format("this PNG file is damaged: {}", reason), export_again);
}

}  // namespace

Image decode_png(std::string_view file, ImageLimit limit) {
  const std::string chunks = pixel_chunks(file);
  const auto* bytes = reinterpret_cast<const unsigned char*>(chunks.data());
  lodepng::State state;
  state.decoder.ignore_crc = 1;
  unsigned w = 0;
  unsigned h = 0;
  check(lodepng_inspect(&w, &h, &state, bytes, chunks.size()));
  if (limit == ImageLimit::source || std::max(w, h) > limits::image_side) check_image_size(w, h);

  // Interlacing gives under 2h + 7 rows, each with a filter byte and up to a byte of padding.
  size_t bound = lodepng_get_raw_size(w, h, &state.info_png.color) + 4 * size_t{h} + 14;
  state.decoder.zlibsettings.custom_zlib = inflate;
  state.decoder.zlibsettings.custom_context = &bound;
  state.decoder.color_convert = 0;
  unsigned char* stored = nullptr;
  const unsigned code = lodepng_decode(&stored, &w, &h, &state, bytes, chunks.size());
  const std::unique_ptr<unsigned char, void (*)(void*)> owner(stored, std::free);
  check(code);

  Image image = Image::uninitialised({static_cast<int>(w), static_cast<int>(h)});
  auto* out = reinterpret_cast<unsigned char*>(image.pixels().data());
  const LodePNGColorMode& mode = state.info_png.color;
  const LodePNGColorMode rgba = lodepng_color_mode_make(LCT_RGBA, 8);
  if (mode.colortype == rgba.colortype && mode.bitdepth == rgba.bitdepth) {
    std::memcpy(out, stored, image.pixels().size_bytes());  // lodepng would copy a byte at a time
  } else {
    check(lodepng_convert(out, stored, &rgba, &mode, w, h));
  }
  return image;
}

std::string lodepng_version() { return LODEPNG_VERSION_STRING; }

}  // namespace spritebake
