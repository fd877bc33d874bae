#include "codecs/png_reader.hpp"

#include <libdeflate.h>
#include <lodepng.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>
#include <numeric>
#include <vector>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/per_thread.hpp"
#include "codecs/inflate.hpp"
#include "codecs/metadata.hpp"
#include "codecs/png_format.hpp"
#include "image/blend.hpp"

namespace spritebake {
namespace {

constexpr const char* export_again = "export it again as PNG, or restore it from version control";

Error png_cut_short() { return {{}, "this PNG file is cut short", export_again}; }

[[noreturn]] void refuse_impostor(std::string_view file) {
  if (file.empty()) throw Error({}, "this file is empty, not a PNG image", export_again);
  if (png_signature.starts_with(file)) throw png_cut_short();
  if (file.starts_with("\x89PNG")) {
    throw Error({}, "this PNG file had its line ends converted as if it were text",
                "restore it, and put `*.png binary` in .gitattributes");
  }
  throw Error({}, "this is not a PNG file", export_again);
}

struct Chunk {
  std::string_view type;
  std::string_view data;
};

/// The chunks of a PNG file that describe its pixels.
struct PngParts {
  std::string_view header;
  std::string_view palette;
  std::string_view transparency;
  std::vector<std::string_view> data;
  /// acTL, and then fcTL, IDAT and fdAT in the file's order. Empty unless the file is animated.
  std::vector<Chunk> animation;
};

void check_png_start(std::string_view file) {
  if (!file.starts_with(png_signature)) refuse_impostor(file);
  if (file.size() < 33) throw png_cut_short();
  if (file.substr(12, 4) == "CgBI") {
    throw Error({}, "this is an Apple CgBI file, which Xcode made of a PNG file for iOS",
                "use the original, or run `pngcrush -revert-iphone-optimizations`");
  }
  if (file.substr(12, 4) != "IHDR" || read_big_endian(file.substr(8)) != 13)
    throw damaged_image("PNG", "it does not start with its header");
}

/// Checks the CRCs of critical chunks and animation frames only. lodepng's own check is ten times slower.
PngParts read_parts(std::string_view file) {
  check_png_start(file);
  PngParts parts;
  for (file.remove_prefix(png_signature.size()); file.size() >= 8;) {
    const size_t length = read_big_endian(file);
    const std::string_view type = file.substr(4, 4);
    const bool is_ancillary = (type[0] & 0x20) != 0;
    const bool is_whole = file.size() >= uint64_t{length} + 12;
    if (type == "IEND" || (!is_whole && type != "IDAT" && !parts.data.empty())) break;
    if (!is_whole) throw png_cut_short();
    const std::string_view data = file.substr(8, length);
    const bool is_of_frame = !parts.animation.empty() && (type == "fcTL" || type == "fdAT");
    if ((!is_ancillary || is_of_frame) &&
        libdeflate_crc32(0, type.data(), length + 4) != read_big_endian(file.substr(length + 8))) {
      throw damaged_image("PNG", "a checksum does not match");
    }
    if (type == "IHDR" && parts.header.empty()) parts.header = data;
    if (type == "PLTE") parts.palette = data;
    if (type == "tRNS") parts.transparency = data;
    if (type == "IDAT") parts.data.push_back(data);
    const bool joins_animation = parts.animation.empty() ? type == "acTL" && parts.data.empty() : type == "IDAT";
    if (is_of_frame || joins_animation) parts.animation.push_back({type, data});
    file.remove_prefix(length + 12);
  }
  if (parts.data.empty()) throw png_cut_short();
  return parts;
}

/// libdeflate copies a byte at a time once it is near the end of its input or output buffer. The last few bytes of a
/// sprite's stream hold all of its transparent bottom rows. So both buffers get this many spare bytes.
constexpr size_t inflate_slack = 320;

/// Fills `out` from a zlib stream, and discards any surplus data. Returns how many bytes it filled, or 0 if the stream
/// is damaged. It may write `inflate_slack` bytes past the end of `out`. The stream's Adler-32 is not checked, because
/// the chunks' CRCs already cover the data.
size_t inflate(std::string_view in, std::span<uint8_t> out) {
  const auto& inflater = per_thread([] {
    return std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)>(libdeflate_alloc_decompressor(),
                                                                                        libdeflate_free_decompressor);
  });
  if (!inflater) throw std::bad_alloc();
  in.remove_prefix(std::min<size_t>(in.size(), 2));
  const size_t stream_size = in.size();
  if (constexpr size_t most_copied = 64 << 10; stream_size <= most_copied) {
    in = per_thread([] { return std::string(); }).assign(in).append(inflate_slack, '\0');
  }
  size_t size = 0;
  const auto into = [&](std::span<uint8_t> room) {
    size_t used = 0;
    const libdeflate_result result =
        libdeflate_deflate_decompress_ex(inflater.get(), in.data(), in.size(), room.data(), room.size(), &used, &size);
    return used > stream_size ? LIBDEFLATE_BAD_DATA : result;
  };
  const libdeflate_result result = into({out.data(), out.size() + inflate_slack});
  if (result != LIBDEFLATE_INSUFFICIENT_SPACE) return result == LIBDEFLATE_SUCCESS ? std::min(size, out.size()) : 0;
  constexpr size_t most_surplus = 64 << 20;
  const auto larger = std::make_unique_for_overwrite<uint8_t[]>(out.size() + most_surplus);
  if (into({larger.get(), out.size() + most_surplus}) != LIBDEFLATE_SUCCESS) return 0;
  std::copy_n(larger.get(), out.size(), out.begin());
  return out.size();
}

/// lodepng's hook for a custom inflater. `custom_context` points to the size of the filtered rows.
unsigned lodepng_hook(unsigned char** out, size_t* out_size, const unsigned char* in, size_t in_size,
                      const LodePNGDecompressSettings* settings) {
  const size_t size = *static_cast<const size_t*>(settings->custom_context);
  std::free(*out);
  *out = static_cast<unsigned char*>(std::malloc(size + inflate_slack));
  *out_size = *out == nullptr ? 0 : inflate({reinterpret_cast<const char*>(in), in_size}, {*out, size});
  return *out_size == size ? 0 : 1;
}

// lodepng's error codes.
constexpr unsigned unknown_filter = 36;
constexpr unsigned out_of_memory = 83;
constexpr unsigned hook_failed = 110;

void check(unsigned code) {
  if (code == 0) return;
  if (code == out_of_memory) throw std::bad_alloc();
  const char* reason = code == hook_failed ? "its pixel data does not inflate to its size" : lodepng_error_text(code);
  throw damaged_image("PNG", reason);
}

Image decode_rgba(Size size, std::string_view deflated) {
  // The rows are inflated into the image itself and unfiltered there. Spare rows make room for their filter bytes.
  const int spare_bytes = size.h + static_cast<int>(inflate_slack);
  Image image = Image::uninitialised({size.w, size.h + spare_bytes / (4 * size.w) + 1});
  const std::span rows(reinterpret_cast<uint8_t*>(image.pixels().data()),
                       size.count() * sizeof(Rgba) + static_cast<size_t>(size.h));
  image.crop_in_place(rect_of(size));
  if (inflate(deflated, rows) != rows.size()) check(hook_failed);
  if (!unfilter_rows(image, rows)) check(unknown_filter);
  return image;
}

/// The size of the inflated pixel data. Each row has a filter byte, and an interlaced image has seven Adam7 passes.
size_t filtered_size(Size size, const LodePNGInfo& info) {
  const size_t bits = lodepng_get_bpp(&info.color);
  size_t bytes = 0;
  const auto add_pass = [&](Point first, Size step) {
    const Size pass{(size.w - first.x + step.w - 1) / step.w, (size.h - first.y + step.h - 1) / step.h};
    if (pass.w > 0) bytes += static_cast<size_t>(pass.h) * (1 + (static_cast<size_t>(pass.w) * bits + 7) / 8);
  };
  add_pass({}, info.interlace_method == 0 ? Size{1, 1} : Size{8, 8});
  for (int step = 8; step > 1 && info.interlace_method != 0; step /= 2) {
    add_pass({step / 2, 0}, {step, step});
    add_pass({0, step / 2}, {step / 2, step});
  }
  return bytes;
}

/// The part of the tRNS chunk that is valid for the colour type.
/// Surplus bytes are dropped, and a colour key that is too short is ignored.
std::string_view usable_transparency(const PngParts& parts) {
  const auto type = static_cast<LodePNGColorType>(static_cast<uint8_t>(parts.header[9]) & 7);
  if (type == LCT_PALETTE) return parts.transparency.substr(0, parts.palette.size() / 3);
  const size_t size = type == LCT_GREY ? 2 : type == LCT_RGB ? 6 : 0;
  return parts.transparency.substr(0, parts.transparency.size() < size ? 0 : size);
}

/// Decodes any colour type, by building a minimal PNG file of the needed chunks and passing it to lodepng.
Image decode_any(const PngParts& parts, Size size, std::string_view deflated) {
  std::string file(png_signature);
  const auto add = [&](std::string_view type, std::string_view data) {
    file.append(big_endian(static_cast<uint32_t>(data.size()))).append(type).append(data).append(4, '\0');
  };
  auto w = static_cast<unsigned>(size.w);
  auto h = static_cast<unsigned>(size.h);
  add("IHDR", (big_endian(w) + big_endian(h)).append(parts.header.substr(8)));
  if (parts.header[9] == LCT_PALETTE) add("PLTE", parts.palette);
  if (const std::string_view alphas = usable_transparency(parts); !alphas.empty()) add("tRNS", alphas);
  add("IDAT", deflated);
  add("IEND", {});

  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  lodepng::State state;
  state.decoder.ignore_crc = 1;
  check(lodepng_inspect(&w, &h, &state, bytes, file.size()));
  const size_t rows_size = filtered_size(size, state.info_png);
  state.decoder.zlibsettings.custom_zlib = lodepng_hook;
  state.decoder.zlibsettings.custom_context = &rows_size;
  state.decoder.color_convert = 0;
  unsigned char* stored = nullptr;
  const unsigned code = lodepng_decode(&stored, &w, &h, &state, bytes, file.size());
  const std::unique_ptr<unsigned char, void (*)(void*)> owner(stored, std::free);
  check(code);

  Image image = Image::uninitialised(size);
  if (const LodePNGColorMode& mode = state.info_png.color; mode.colortype == LCT_PALETTE && mode.bitdepth == 8) {
    // This is several times as fast as lodepng's loop. As in lodepng, an index past the palette is opaque black.
    std::array<Rgba, 256> colors;
    colors.fill({0, 0, 0, 255});
    std::copy_n(mode.palette, std::min(mode.palettesize * sizeof(Rgba), sizeof colors),
                reinterpret_cast<unsigned char*>(colors.data()));
    std::transform(stored, stored + size.count(), image.pixels().begin(), [&](uint8_t index) { return colors[index]; });
    return image;
  }
  const LodePNGColorMode rgba = lodepng_color_mode_make(LCT_RGBA, 8);
  check(lodepng_convert(reinterpret_cast<unsigned char*>(image.pixels().data()), stored, &rgba, &state.info_png.color,
                        w, h));
  return image;
}

/// Decodes the default image, or one frame of an animation, from the contents of its data chunks.
Image decode_pixels(const PngParts& parts, Size size, std::span<const std::string_view> data) {
  std::string joined;
  if (data.size() != 1) {
    joined.reserve(std::accumulate(data.begin(), data.end(), size_t{0},
                                   [](size_t sum, std::string_view part) { return sum + part.size(); }));
    for (const std::string_view part : data) joined += part;
  }
  const std::string_view deflated = data.size() == 1 ? data.front() : joined;
  // A pixel has at least one bit, so the data may be too short for the size that the header claims.
  if (size.area() / 8 > best_deflate_ratio * deflated.size()) check(hook_failed);
  constexpr std::string_view plain_rgba{"\x08\x06\x00\x00\x00", 5};
  return parts.header.ends_with(plain_rgba) ? decode_rgba(size, deflated) : decode_any(parts, size, deflated);
}

/// An fcTL chunk, and the data that follows it.
struct PngFrame {
  std::string_view control;
  std::vector<std::string_view> data;
  bool is_default_image = false;
};

/// Whether an acTL chunk comes before the pixels. Most files are still, and this test saves checking their CRCs twice.
bool announces_frames(std::string_view file) { return !find_png_chunk(file, "acTL", PngChecksum::ignored).empty(); }

/// The frames of an animated PNG file. Empty if the file is still.
std::vector<PngFrame> png_frames(const PngParts& parts) {
  if (parts.animation.empty() || parts.animation.front().data.size() < 8) return {};
  std::vector<PngFrame> frames;
  for (const auto& [type, data] : parts.animation) {
    if (type == "fcTL") {
      frames.push_back({data});
    } else if (!frames.empty()) {
      frames.back().data.push_back(bytes_at(data, type == "fdAT" ? 4 : 0));
      frames.back().is_default_image = type == "IDAT";
    }
  }
  const size_t announced = read_big_endian(parts.animation.front().data);
  if (frames.size() < announced || (!frames.empty() && frames.back().data.empty()))
    throw damaged_image("PNG", "it lacks some of its frames");
  frames.resize(announced);
  return frames;
}

/// Draws a frame on `canvas`, passes the canvas to `sink`, and applies the frame's disposal method.
/// Returns the frame's duration in milliseconds.
int draw_png_frame(const PngParts& parts, const PngFrame& frame, Image& canvas, const FrameSink& sink) {
  enum Undo : char { nothing, clear, restore };
  if (frame.control.size() < 26) throw damaged_image("PNG", "a frame has no place");
  const auto field = [&](size_t at, size_t bytes = 4) {
    return int64_t{read_big_endian(frame.control.substr(at, bytes))};
  };
  if (field(12) + field(4) > canvas.width() || field(16) + field(8) > canvas.height())
    throw damaged_image("PNG", "a frame lies off the canvas");
  const Rect box =
      rect_of(checked_size(field(4), field(8)), {static_cast<int>(field(12)), static_cast<int>(field(16))});
  const Image pixels = decode_pixels(parts, box.size(), frame.data);

  const char undo = frame.control[24];
  const Image behind = undo == restore ? crop(canvas, box) : undo == clear ? Image(box.size()) : Image();
  const bool blends = frame.control[25] != 0;
  if (!blends) paste(canvas, pixels, box.corner());
  for (int y = 0; blends && y < box.h; ++y)
    blend_pixels(canvas.run(box.x, box.y + y, box.w), pixels.row(y), Blend::over, 255);
  sink(Image(canvas));
  paste(canvas, behind, box.corner());
  const int64_t per_second = field(22, 2) == 0 ? 100 : field(22, 2);
  return static_cast<int>((1000 * field(20, 2) + per_second / 2) / per_second);
}

}  // namespace

Size png_size(std::string_view file) {
  check_png_start(file);
  return checked_size(read_big_endian(file.substr(16)), read_big_endian(file.substr(20)));
}

Image decode_png(std::string_view file, ImageLimit limit) {
  const PngParts parts = read_parts(file);
  const int64_t w = read_big_endian(parts.header);
  const int64_t h = read_big_endian(parts.header.substr(4));
  const Size size = limit == ImageLimit::page ? Size{checked_size(w, 1).w, checked_size(1, h).h} : checked_size(w, h);
  return decode_pixels(parts, size, parts.data);
}

Image decode_png_first_frame(std::string_view file) {
  if (!announces_frames(file)) return decode_png(file);
  const PngParts parts = read_parts(file);
  const std::vector<PngFrame> frames = png_frames(parts);
  if (frames.empty() || frames.front().is_default_image) return decode_pixels(parts, png_size(file), parts.data);
  Image canvas(png_size(file));
  Image first;
  draw_png_frame(parts, frames.front(), canvas, [&](Image&& frame) { first = std::move(frame); });
  return first;
}

Movie decode_png_movie(std::string_view file, const FrameSink& sink) {
  if (!announces_frames(file)) return {};
  const PngParts parts = read_parts(file);
  const std::vector<PngFrame> frames = png_frames(parts);
  if (frames.size() < 2) return {};
  const Size size = png_size(file);
  check_movie_size(size, frames.size());
  Image canvas(size);
  Movie movie{.repeat = static_cast<int>(
                  std::min<uint32_t>(read_big_endian(parts.animation.front().data.substr(4)), limits::repeat))};
  for (const PngFrame& frame : frames) movie.durations.push_back(draw_png_frame(parts, frame, canvas, sink));
  return movie;
}

std::string lodepng_version() { return LODEPNG_VERSION_STRING; }

}  // namespace spritebake
