// Pixels: 8-bit RGBA with straight alpha, rows from the top, no gaps between rows.
#pragma once

#include <algorithm>
#include <cassert>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spritebake {

struct alignas(4) Rgba {
  uint8_t r, g, b, a;

  auto operator<=>(const Rgba&) const = default;
};

constexpr Rgba clear_pixel{0, 0, 0, 0};
constexpr Rgba white_pixel{255, 255, 255, 255};

/// Parses "#RRGGBB" or "#RRGGBBAA", in upper or lower case.
std::optional<Rgba> parse_color(std::string_view text);
/// Returns "#rrggbb" for an opaque colour, and "#rrggbbaa" for any other.
std::string to_hex(Rgba color);

struct Point {
  int x = 0;
  int y = 0;

  auto operator<=>(const Point&) const = default;
};

struct Size {
  int w = 0;
  int h = 0;

  auto operator<=>(const Size&) const = default;
  /// Sums and multiples of areas need 64 bits, and size_t has only 32 in WebAssembly.
  uint64_t area() const { return static_cast<uint64_t>(w) * static_cast<uint64_t>(h); }
  /// The area as a size_t, for allocating and indexing. The size must be within the limits of an image.
  size_t count() const { return static_cast<size_t>(area()); }
};

struct Rect {
  int x = 0;
  int y = 0;
  int w = 0;
  int h = 0;

  auto operator<=>(const Rect&) const = default;
  int right() const { return x + w; }
  int bottom() const { return y + h; }
  bool empty() const { return w <= 0 || h <= 0; }
  Point corner() const { return {x, y}; }
  Size size() const { return {w, h}; }
  Rect moved(Point by) const { return {x + by.x, y + by.y, w, h}; }
};

inline Size turned(Size size) { return {size.h, size.w}; }
inline Rect rect_of(Size size, Point corner = {}) { return {corner.x, corner.y, size.w, size.h}; }
inline Rect grown(const Rect& rect, int by) { return {rect.x - by, rect.y - by, rect.w + 2 * by, rect.h + 2 * by}; }
/// Returns the overlap of two rectangles, or an all-zero rectangle if there is none.
Rect intersect(const Rect& a, const Rect& b);
/// The smallest rectangle that holds both. An empty one adds nothing.
Rect unite(const Rect& a, const Rect& b);

/// "64x32".
std::string to_string(Size size);
/// Throws an Error, with no position, if an image of this size would be past the limits.
void check_image_size(int64_t w, int64_t h);

class Image {
 public:
  Image() = default;
  explicit Image(Size size, Rgba fill = clear_pixel);
  /// Allocates an image without clearing it. The caller must write every pixel.
  static Image uninitialised(Size size);

  Image(const Image& other);
  Image(Image&& other) noexcept = default;
  Image& operator=(const Image& other) { return *this = Image(other); }
  Image& operator=(Image&& other) noexcept = default;
  ~Image() = default;
  bool operator==(const Image& other) const;

  Size size() const { return size_; }
  int width() const { return size_.w; }
  int height() const { return size_.h; }
  bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < size_.w && y < size_.h; }

  std::span<Rgba> pixels() { return {pixels_.get(), size_.count()}; }
  std::span<const Rgba> pixels() const { return {pixels_.get(), size_.count()}; }
  /// `count` pixels from (x, y) on, which may run over several rows.
  std::span<Rgba> run(int x, int y, int count) { return pixels().subspan(index(x, y), static_cast<size_t>(count)); }
  std::span<const Rgba> run(int x, int y, int count) const {
    return pixels().subspan(index(x, y), static_cast<size_t>(count));
  }
  std::span<Rgba> row(int y) { return run(0, y, size_.w); }
  std::span<const Rgba> row(int y) const { return run(0, y, size_.w); }
  Rgba& at(int x, int y) { return pixels_[index(x, y)]; }
  const Rgba& at(int x, int y) const { return pixels_[index(x, y)]; }

  /// Crops the image to `area`, which must lie inside it. The pixels stay in the same buffer, which does not shrink.
  void crop_in_place(const Rect& area);

 private:
  size_t index(int x, int y) const {
    assert(contains(x, y));
    return static_cast<size_t>(y) * static_cast<size_t>(size_.w) + static_cast<size_t>(x);
  }

  Size size_;
  std::unique_ptr<Rgba[]> pixels_;
};

/// A copy of `area`, clear wherever that lies off the image.
Image crop(const Image& image, const Rect& area);
/// Copies `source` into `target` with its corner at `at`, without blending. What falls outside is left out.
void paste(Image& target, const Image& source, Point at);

// Which instruction set the kernels use. Every choice gives the same bytes; tests and the benchmark try each.

/// Highway's names for the targets that this build has and this processor runs, best first.
std::vector<std::string> simd_targets();

/// Makes the kernels use one of `simd_targets()`, or the best again if `name` is empty. Any other name is an Error.
void use_simd_target(std::string_view name);

}  // namespace spritebake
