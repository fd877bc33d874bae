#include "codecs/webp.hpp"

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>

#include <algorithm>
#include <cassert>
#include <cstring>
#include <new>

#include "base/error.hpp"
#include "base/progress.hpp"

namespace spritebake {
namespace {

/// The lossless preset, from 0 to 9, as in `cwebp -z`.
int webp_effort(Compression compression) {
  switch (compression) {
    case Compression::fast: return 0;
    case Compression::standard: return 3;
    case Compression::best: break;
  }
  return 7;
}

void make_lossy(WebPConfig& config, int quality, const EncodeOptions& how) {
  constexpr int methods[] = {1, 4, 6};  // as in `cwebp -m`, by effort
  config.lossless = 0;
  config.quality = static_cast<float>(quality);
  config.method = methods[static_cast<size_t>(how.compression)];
  config.alpha_quality = 100;
  // Without sharp YUV conversion, colours bleed across the hard outlines of sprites.
  config.use_sharp_yuv = how.compression == Compression::fast ? 0 : 1;
  config.exact = how.alpha == AlphaMeaning::data ? 1 : 0;
}

WebPData webp_data(std::string_view file) { return {reinterpret_cast<const uint8_t*>(file.data()), file.size()}; }

WebPBitstreamFeatures webp_features(std::string_view file) {
  WebPBitstreamFeatures features = {};
  if (WebPGetFeatures(webp_data(file).bytes, file.size(), &features) != VP8_STATUS_OK) throw damaged_image("WebP");
  return features;
}

/// Decodes all frames if `whole` is set, and otherwise only the first.
/// With `whole`, a file of one frame counts as a still image and gives no frames.
Movie decode_webp_frames(std::string_view file, bool whole, const FrameSink& sink) {
  const Size size = webp_size(file);
  const WebPData data = webp_data(file);
  const std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder(WebPAnimDecoderNew(&data, nullptr),
                                                                             WebPAnimDecoderDelete);
  WebPAnimInfo info = {};
  if (!decoder || WebPAnimDecoderGetInfo(decoder.get(), &info) == 0 || info.frame_count == 0)
    throw damaged_image("WebP");
  const size_t count = whole ? info.frame_count : 1;
  if (whole && count < 2) return {};
  check_movie_size(size, count);
  Movie movie{.repeat = static_cast<int>(info.loop_count)};
  for (int start = 0, end = 0; movie.durations.size() < count; start = end) {
    Image canvas = Image::uninitialised(size);
    uint8_t* pixels = nullptr;
    if (WebPAnimDecoderGetNext(decoder.get(), &pixels, &end) == 0) throw damaged_image("WebP");
    std::memcpy(canvas.pixels().data(), pixels, canvas.pixels().size_bytes());
    movie.durations.push_back(static_cast<int>(static_cast<unsigned>(end) - static_cast<unsigned>(start)));
    sink(std::move(canvas));
  }
  return movie;
}

/// libwebp's progress hook, which aborts the encoding after Ctrl-C, since a page can take seconds.
/// It catches the exception because none may pass through C code.
int carries_on(int /*percent*/, const WebPPicture* /*picture*/) {
  try {
    stop_if_interrupted();
    return 1;
  } catch (const Interrupted&) {
    return 0;
  }
}

/// Encodes the image. On success, `out` holds the file.
WebPEncodingError try_webp(const Image& image, const WebPConfig& config, std::string& out) {
  WebPPicture picture{};
  if (WebPPictureInit(&picture) == 0) return VP8_ENC_ERROR_INVALID_CONFIGURATION;
  WebPMemoryWriter file;
  WebPMemoryWriterInit(&file);
  const std::unique_ptr<WebPMemoryWriter, void (*)(WebPMemoryWriter*)> file_owner(&file, WebPMemoryWriterClear);
  const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> picture_owner(&picture, WebPPictureFree);
  picture.use_argb = 1;
  picture.width = image.width();
  picture.height = image.height();
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &file;
  picture.progress_hook = carries_on;
  const auto* pixels = reinterpret_cast<const uint8_t*>(image.pixels().data());
  if (WebPPictureImportRGBA(&picture, pixels, 4 * image.width()) == 0 || WebPEncode(&config, &picture) == 0) {
    // Some of libwebp's allocations fail without setting a code.
    return picture.error_code == VP8_ENC_OK ? VP8_ENC_ERROR_OUT_OF_MEMORY : picture.error_code;
  }
  out.assign(reinterpret_cast<const char*>(file.mem), file.size);
  return VP8_ENC_OK;
}

[[noreturn]] void throw_webp_failure(WebPEncodingError code, Size size) {
  stop_if_interrupted();
  const auto too_much = [&](std::string_view limit) {
    return Error({}, fmt::format("a page of {} is past WebP's limit of {}", to_string(size), limit),
                 R"(lower "max_size", or use "image": "png")");
  };
  const auto refusal = [](std::string_view cause) {
    return Error({}, fmt::format("libwebp did not encode a page: {}", cause), R"(use "image": "png")");
  };
  switch (code) {
    case VP8_ENC_ERROR_OUT_OF_MEMORY:
    case VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY:
    case VP8_ENC_ERROR_BAD_WRITE: throw std::bad_alloc();  // the writer only appends to memory
    case VP8_ENC_ERROR_PARTITION0_OVERFLOW: throw too_much("512 KiB for the headers of its blocks");
    case VP8_ENC_ERROR_PARTITION_OVERFLOW: throw too_much("16 MiB for a partition");
    case VP8_ENC_ERROR_FILE_TOO_BIG: throw too_much("4 GiB for a file");
    case VP8_ENC_ERROR_BAD_DIMENSION: throw refusal("its size is out of range");
    case VP8_ENC_ERROR_NULL_PARAMETER: throw refusal("it has no pixels");
    case VP8_ENC_ERROR_INVALID_CONFIGURATION: throw refusal("a setting is out of range");
    case VP8_ENC_ERROR_USER_ABORT: throw refusal("it was interrupted");
    default: throw refusal(fmt::format("error {}", static_cast<int>(code)));
  }
}

}  // namespace

std::string encode_webp(const Image& image, const EncodeOptions& how) {
  if (image.width() > webp_side || image.height() > webp_side) {
    throw Error({}, fmt::format("a page is {}, and WebP allows {} pixels a side", to_string(image.size()), webp_side),
                R"(lower "max_size", or use "image": "png")");
  }
  WebPConfig config{};
  if (WebPConfigInit(&config) == 0 || WebPConfigLosslessPreset(&config, webp_effort(how.compression)) == 0) {
    throw Error({}, "libwebp does not match the headers that spritebake was built with", "build spritebake again");
  }
  config.exact = 1;
  if (const std::optional<int> level = how.format.near_lossless) {
    config.near_lossless = *level;
    config.exact = 0;  // libwebp's predictors ignore near_lossless while `exact` is set
  }
  if (how.format.quality) make_lossy(config, *how.format.quality, how);

  std::string file;
  WebPEncodingError code = try_webp(image, config, file);
  // A lossy file has 512 KiB for all its macroblock headers, which a large page with much detail overflows.
  // Retry with settings that shorten the headers. Method 3 can be limited to predicting whole macroblocks.
  // Method 2 also gives each header a bit budget.
  for (const int method : {3, 2}) {
    if (code != VP8_ENC_ERROR_PARTITION0_OVERFLOW) break;
    config.method = method;
    config.partition_limit = 100;
    config.segments = 1;
    code = try_webp(image, config, file);
  }
  if (code != VP8_ENC_OK) throw_webp_failure(code, image.size());
  return file;
}

Size webp_size(std::string_view file) {
  const WebPBitstreamFeatures features = webp_features(file);
  return checked_size(features.width, features.height);
}

Image decode_webp(std::string_view file) {
  const WebPBitstreamFeatures features = webp_features(file);
  if (features.has_animation != 0) {
    Image first;
    decode_webp_frames(file, false, [&](Image&& frame) { first = std::move(frame); });
    return first;
  }
  if (std::max(features.width, features.height) > webp_side) throw damaged_image("WebP");
  Image image = Image::uninitialised({features.width, features.height});
  auto* out = reinterpret_cast<uint8_t*>(image.pixels().data());
  if (WebPDecodeRGBAInto(webp_data(file).bytes, file.size(), out, image.pixels().size_bytes(), 4 * image.width()) ==
      nullptr)
    throw damaged_image("WebP");
  return image;
}

Movie decode_webp_movie(std::string_view file, const FrameSink& sink) {
  return webp_features(file).has_animation != 0 ? decode_webp_frames(file, true, sink) : Movie();
}

std::string libwebp_version() {
  const int version = WebPGetEncoderVersion();
  return fmt::format("{}.{}.{}", version >> 16, version >> 8 & 0xFF, version & 0xFF);
}

namespace {

/// The size of "RIFF", a length and "WEBP". In a still lossless file, a single chunk of pixels follows this header.
constexpr size_t riff_header_bytes = 12;
constexpr int is_animated = 0x02;
constexpr int has_alpha = 0x10;
constexpr int without_blending = 0x02;

template <int Bytes>
std::string riff_number(int64_t value) {
  std::string bytes;
  for (int i = 0; i < Bytes; ++i) bytes += static_cast<char>(value >> (8 * i) & 0xFF);
  return bytes;
}

/// Every payload here has an even length, so none needs padding.
std::string riff_chunk(const char* tag, const std::string& payload) {
  assert(payload.size() % 2 == 0);
  return tag + riff_number<4>(std::ssize(payload)) + payload;
}

std::string riff_size(Size size) { return riff_number<3>(size.w - 1) + riff_number<3>(size.h - 1); }

}  // namespace

void check_webp_size(Size size) {
  if (size.w <= webp_side && size.h <= webp_side) return;
  throw Error({}, fmt::format("the picture is {}, and WebP allows {} pixels a side", to_string(size), webp_side),
              "draw it smaller");
}

WebpAnimation::WebpAnimation(Size size) : size_(size) { check_webp_size(size); }

void WebpAnimation::add(const Image& frame, int ms) {
  assert(frame.size() == size_);
  const std::string corner = riff_number<6>(0);
  const std::string pixels = encode_webp(frame, {}).substr(riff_header_bytes);
  frames_ +=
      riff_chunk("ANMF", corner + riff_size(size_) + riff_number<3>(ms) + riff_number<1>(without_blending) + pixels);
}

std::string WebpAnimation::file(int repeat) const {
  const std::string header = riff_chunk("VP8X", riff_number<4>(is_animated | has_alpha) + riff_size(size_));
  const std::string clear_background_and_repeat =
      riff_chunk("ANIM", riff_number<4>(0) + riff_number<2>(std::min(repeat, 0xFFFF)));
  return riff_chunk("RIFF", "WEBP" + header + clear_background_and_repeat + frames_);
}

}  // namespace spritebake
