#include "image/image.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <cstring>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/heap.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#ifdef __ELF__
// As a shared library, Highway calibrates a timer for its own benchmarks whenever it is loaded. That takes 3 ms, which
// is a sixth of a bake with nothing to do. The loader calls this definition instead, and nothing here reads the result.
namespace hwy::platform {
[[gnu::weak, gnu::visibility("default")]] uint64_t TimerResolution() { return 1; }  // NOLINT(*-identifier-naming)
}  // namespace hwy::platform
#endif

namespace spritebake {

std::optional<Rgba> parse_color(std::string_view text) {
  if ((text.size() != 7 && text.size() != 9) || text[0] != '#') return std::nullopt;
  const std::optional<uint32_t> digits = parse_hex(text.substr(1), text.size() - 1);
  if (!digits) return std::nullopt;
  const uint32_t value = text.size() == 7 ? *digits << 8 | 0xFF : *digits;
  const auto byte = [&](int shift) { return static_cast<uint8_t>(value >> shift); };
  return Rgba{byte(24), byte(16), byte(8), byte(0)};
}

std::string to_hex(Rgba color) {
  const std::string rgb = fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
  return color.a == 255 ? rgb : fmt::format("{}{:02x}", rgb, color.a);
}

Rect intersect(const Rect& a, const Rect& b) {
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  const Rect both{x, y, std::min(a.right(), b.right()) - x, std::min(a.bottom(), b.bottom()) - y};
  return both.empty() ? Rect{} : both;
}

Rect unite(const Rect& a, const Rect& b) {
  if (a.empty()) return b;
  if (b.empty()) return a;
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

std::string to_string(Size size) { return fmt::format("{}x{}", size.w, size.h); }

void check_image_size(int64_t w, int64_t h) {
  if (w <= limits::image_side && h <= limits::image_side && w * h <= limits::image_pixels) return;
  throw Error({},
              fmt::format("an image of {}x{} is past the limit of {} pixels a side or {} (2^26) pixels in all", w, h,
                          limits::image_side, limits::image_pixels),
              "scale it down or cut it up");
}

Image Image::uninitialised(Size size) {
  Image image;
  image.size_ = size;
  image.pixels_ = std::make_unique_for_overwrite<Rgba[]>(size.count());
  prefer_huge_pages(image.pixels_.get(), image.pixels().size_bytes());
  return image;
}

Image::Image(Size size, Rgba fill) : Image(uninitialised(size)) {
  if (fill == clear_pixel) {
    std::memset(pixels_.get(), 0, pixels().size_bytes());
  } else {
    std::fill_n(pixels_.get(), size.count(), fill);
  }
}

Image::Image(const Image& other) : Image(uninitialised(other.size_)) {
  std::copy_n(other.pixels_.get(), size_.count(), pixels_.get());
}

bool Image::operator==(const Image& other) const {
  return size_ == other.size_ && bytes_of(pixels()) == bytes_of(other.pixels());
}

void Image::crop_in_place(const Rect& area) {
  if (area.corner() != Point{} || area.w != size_.w) {
    const auto width = static_cast<size_t>(area.w);
    for (int y = 0; y < area.h; ++y) {
      std::memmove(&pixels_[static_cast<size_t>(y) * width], &at(area.x, area.y + y), width * sizeof(Rgba));
    }
  }
  size_ = area.size();
}

Image crop(const Image& image, const Rect& area) {
  const bool inside = intersect(area, rect_of(image.size())) == area;
  Image part = inside ? Image::uninitialised(area.size()) : Image(area.size());
  paste(part, image, {-area.x, -area.y});
  return part;
}

void paste(Image& target, const Image& source, Point at) {
  const Rect area = intersect(rect_of(source.size(), at), rect_of(target.size()));
  for (int y = area.y; y < area.bottom(); ++y) {
    std::copy_n(&source.at(area.x - at.x, y - at.y), area.w, &target.at(area.x, y));
  }
}

namespace {

const std::vector<int64_t>& targets() {
  static const std::vector<int64_t> all = hwy::SupportedAndGeneratedTargets();
  return all;
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const int64_t target : targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

void use_simd_target(std::string_view name) {
  if (name.empty()) return hwy::SetSupportedTargetsForTest(0);
  for (const int64_t target : targets()) {
    if (name == hwy::TargetName(target)) return hwy::SetSupportedTargetsForTest(target);
  }
  throw Error({}, "this processor has no SIMD target " + in_quotes(name), "it has " + join(simd_targets(), ", "));
}

}  // namespace spritebake
