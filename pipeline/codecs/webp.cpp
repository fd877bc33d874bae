#include "image/webp.hpp"

#include <webp/decode.h>
#include <webp/encode.h>

#include <new>

#include "base/error.hpp"
#include "base/process.hpp"

namespace spritebake {
namespace {

/// As in `cwebp -z`, from 0 to 9.
int webp_effort(Compression compression) {
  switch (compression) {
    case Compression::fast: return 0;
    case Compression::standard: return 3;
    case Compression::best: break;
  }
  return 7;
}

/// libwebp's progress hook. A page can take seconds, and no exception may pass through C.
int carries_on(int /*percent*/, const WebPPicture* /*picture*/) {
  try {
    stop_if_interrupted();
    return 1;
  } catch (const Interrupted&) {
    return 0;
  }
}

}  // namespace

std::string encode_webp(const Image& image, Compression compression) {
  if (image.width() > webp_side || image.height() > webp_side) {
    throw Error({}, fmt::format("a page is {}, and WebP allows {} pixels a side", to_string(image.size()), webp_side),
                R"(lower "max_size", or use "image": "png")");
  }
  WebPConfig config{};
  WebPPicture picture{};
  if (WebPConfigInit(&config) == 0 || WebPConfigLosslessPreset(&config, webp_effort(compression)) == 0 ||
      WebPPictureInit(&picture) == 0) {
    throw Error({}, "libwebp does not match the headers that spritebake was built with", "build spritebake again");
  }
  config.exact = 1;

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
    // With the size and the settings in range, these are the two ways left to fail.
    stop_if_interrupted();
    throw std::bad_alloc();
  }
  return {reinterpret_cast<const char*>(file.mem), file.size};
}

Image decode_webp(std::string_view file) {
  constexpr const char* remedy = "bake it again, or restore it from version control";
  const auto* bytes = reinterpret_cast<const uint8_t*>(file.data());
  Size size;
  if (WebPGetInfo(bytes, file.size(), &size.w, &size.h) == 0 || size.w > webp_side || size.h > webp_side) {
    throw Error({}, "this is not a WebP image", remedy);
  }
  Image image = Image::uninitialised(size);
  auto* out = reinterpret_cast<uint8_t*>(image.pixels().data());
  if (WebPDecodeRGBAInto(bytes, file.size(), out, image.pixels().size_bytes(), 4 * size.w) == nullptr) {
    throw Error({}, "this WebP file is damaged or cut short", remedy);
  }
  return image;
}

std::string libwebp_version() {
  const int version = WebPGetEncoderVersion();
  return fmt::format("{}.{}.{}", version >> 16, version >> 8 & 0xFF, version & 0xFF);
}

}  // namespace spritebake
