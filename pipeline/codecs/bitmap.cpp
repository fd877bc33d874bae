// BMP and TGA files, through stb_image, which is compiled here with its other formats left out.
#include <algorithm>
#include <cstring>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ASSERT(condition)  // some are about the file, not the code
#include <stb_image.h>

#include <cstdlib>
#include <cstring>
#include <memory>

#include "codecs/libraries.hpp"

namespace spritebake {
namespace {

/// stb_image reads zeros past the end of a file. Handing it the bytes through callbacks shows when it does.
struct BitmapSource {
  std::string_view rest;
  /// Its own buffer, which it fills ahead of need. It reads into any other only what it needs.
  const char* buffer = nullptr;
  bool ran_out = false;

  int read(char* out, int wanted) {
    if (buffer == nullptr) buffer = out;
    std::memset(out, 0, static_cast<size_t>(wanted));
    const auto count = static_cast<int>(rest.copy(out, static_cast<size_t>(wanted)));
    rest.remove_prefix(static_cast<size_t>(count));
    ran_out = ran_out || (count < wanted && (count == 0 || out != buffer));
    return count;
  }
};

constexpr stbi_io_callbacks bitmap_callbacks = {
    [](void* source, char* out, int wanted) { return static_cast<BitmapSource*>(source)->read(out, wanted); },
    [](void* source, int count) {
      std::string_view& rest = static_cast<BitmapSource*>(source)->rest;
      rest.remove_prefix(std::min(rest.size(), static_cast<size_t>(count)));
    },
    [](void* source) { return static_cast<BitmapSource*>(source)->rest.empty() ? 1 : 0; },
};

Error unreadable_bitmap(std::string_view file) {
  if (!file.starts_with("BM")) return damaged_image("TGA");
  const bool has_runs = file.size() > 30 && (file[30] == 1 || file[30] == 2);
  return has_runs ? Error({}, "this BMP file is run-length encoded, which is not read", "export it as PNG")
                  : damaged_image("BMP");
}

}  // namespace

Size bitmap_size(std::string_view file) {
  BitmapSource source{file};
  int w = 0;
  int h = 0;
  if (stbi_info_from_callbacks(&bitmap_callbacks, &source, &w, &h, nullptr) == 0) throw unreadable_bitmap(file);
  return checked_size(w, std::abs(int64_t{h}));  // a BMP file that starts at the top has a negative height
}

Image decode_bitmap(std::string_view file) {
  BitmapSource source{file};
  Size size;
  int channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_callbacks(&bitmap_callbacks, &source, &size.w, &size.h, &channels, 4), stbi_image_free);
  if (!pixels || source.ran_out) throw unreadable_bitmap(file);
  Image image = Image::uninitialised(size);
  std::memcpy(image.pixels().data(), pixels.get(), image.pixels().size_bytes());
  return image;
}

std::string stb_image_version() { return SPRITEBAKE_STB_IMAGE_VERSION; }

}  // namespace spritebake
