// One bit for each pixel of a rectangle: the shape of a sprite, or the taken part of a page.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "image/image.hpp"

namespace spritebake {

class Mask {
 public:
  Mask() = default;
  /// Makes a clear mask, or restores one from `words`, which must come from `words()` of a mask of this size.
  explicit Mask(Size size, std::vector<uint64_t> words = {});

  Size size() const { return size_; }
  std::span<const uint64_t> words() const { return words_; }
  /// Returns a row's words. The lowest bit of the first word is the first pixel.
  /// At least one clear bit follows the last pixel.
  std::span<const uint64_t> row(int y) const { return {words_.data() + static_cast<size_t>(y) * stride_, stride_}; }
  std::span<uint64_t> row(int y) { return {words_.data() + static_cast<size_t>(y) * stride_, stride_}; }

  /// Whether the pixel is set. It is false outside the mask.
  bool at(int x, int y) const {
    return x >= 0 && y >= 0 && x < size_.w && y < size_.h && (row(y)[word_of(x)] >> (x & 63) & 1) != 0;
  }

  /// Sets the pixels of a row from `first` up to `end`. They lie inside the mask.
  void fill(int y, int first, int end);
  /// Sets the pixels that are set in another mask of the same size.
  void add(const Mask& other);

  /// Returns the x of the last set pixel of row `y` in [first, end), or -1 if there is none.
  /// The range must be inside the mask, and must not be empty.
  int last_set(int y, int first, int end) const {
    const uint64_t* words = row(y).data();
    size_t word = word_of(end - 1);
    uint64_t bits = words[word] & ~uint64_t{0} >> (63 - ((end - 1) & 63));
    while (bits == 0 && word > word_of(first)) bits = words[--word];
    const int x = static_cast<int>(word * 64) + 63 - std::countl_zero(bits);
    return x >= first ? x : -1;
  }

  /// Returns the first x, from `x` on, where row `y` has this value, or the mask's width if there is none.
  /// `x` must be at most the width.
  int next(int y, int x, bool value) const {
    const uint64_t* words = row(y).data();
    const uint64_t flip = value ? 0 : ~uint64_t{0};
    size_t word = word_of(x);
    uint64_t bits = (words[word] ^ flip) & ~uint64_t{0} << (x & 63);
    while (bits == 0 && ++word < stride_) bits = words[word] ^ flip;
    return bits == 0 ? size_.w : static_cast<int>(word * 64) + std::countr_zero(bits);
  }

  /// Calls visit(y, first, end) for each run of set pixels within `area`, in reading order. `area` is inside the mask.
  template <class Visit>
  void for_each_run(const Rect& area, Visit visit) const {
    for (int y = area.y; y < area.bottom(); ++y) {
      for (int first = next(y, area.x, true); first < area.right();) {
        const int end = std::min(next(y, first, false), area.right());
        visit(y, first, end);
        first = next(y, end, true);
      }
    }
  }

  template <class Visit>
  void for_each_run(Visit visit) const {
    for_each_run(rect_of(size_), visit);
  }

 private:
  static size_t word_of(int x) { return static_cast<size_t>(x) / 64; }

  Size size_;
  size_t stride_ = 0;
  std::vector<uint64_t> words_;
};

/// The pixels whose alpha is not 0.
Mask visible_pixels(const Image& image);

/// Returns the part of the mask in `area`. Pixels of `area` that lie outside the mask are clear.
Mask crop(const Mask& mask, const Rect& area);

/// Dilates the mask by `reach` pixels with a square kernel. The result is `reach` pixels larger on each side.
Mask spread(const Mask& mask, int reach);

/// Downsamples the mask by a factor of `cell`. A pixel of the result is set if any pixel of its square is set.
Mask coarse(const Mask& mask, int cell);

/// Fills every grid cell that contains a set pixel.
/// Cells are `cell` pixels wide, and one has its corner at (`origin`, `origin`).
Mask with_whole_cells(const Mask& mask, int cell, int origin);

/// Rotates the mask by 90 degrees.
Mask turned(const Mask& mask, bool anticlockwise);

}  // namespace spritebake
