#include "image/patch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/patch.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spritebake::HWY_NAMESPACE {
namespace {

HWY_INLINE bool all_clear(const Rgba* pixels) { return hn::AllTrue(PixelTag(), is_clear(load(pixels))); }

HWY_INLINE int clear_prefix(std::span<const Rgba> row) {
  size_t count = 0;
  while (count + pixel_lanes <= row.size() && all_clear(&row[count])) count += pixel_lanes;
  while (count < row.size() && row[count].a == 0) ++count;
  return static_cast<int>(count);
}

HWY_INLINE int clear_suffix(std::span<const Rgba> row) {
  size_t end = row.size();
  while (end >= pixel_lanes && all_clear(&row[end - pixel_lanes])) end -= pixel_lanes;
  while (end > 0 && row[end - 1].a == 0) --end;
  return static_cast<int>(row.size() - end);
}

}  // namespace

Rect visible_box_kernel(const Image& image, const Rect& area) {
  const auto row = [&](int y) { return image.run(area.x, y, area.w); };
  int top = area.y;
  int bottom = area.bottom();
  while (top < bottom && clear_prefix(row(top)) == area.w) ++top;
  if (top == bottom) return {};
  while (clear_prefix(row(bottom - 1)) == area.w) --bottom;
  // Each row need only be searched in the margins that the rows before it left.
  int left = area.w;
  int right = area.w;
  for (int y = top; y < bottom; ++y) {
    left = clear_prefix(row(y).first(static_cast<size_t>(left)));
    right = clear_suffix(row(y).last(static_cast<size_t>(right)));
  }
  return {area.x + left, top, area.w - left - right, bottom - top};
}

void clear_hidden_kernel(std::span<Rgba> pixels) {
  transform(pixels, pixels, [](Pixels p) { return hn::IfThenZeroElse(is_clear(p), p); });
}

}  // namespace spritebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spritebake {

HWY_EXPORT(visible_box_kernel);
HWY_EXPORT(clear_hidden_kernel);

Rect visible_box(const Image& image, const Rect& area) {
  return area.empty() ? Rect{} : HWY_DYNAMIC_DISPATCH(visible_box_kernel)(image, area);
}

Rect box_above(const Image& image, int threshold) {
  const auto is_above = [&](Rgba pixel) { return pixel.a > threshold; };
  Rect box;
  for (int y = 0; y < image.height(); ++y) {
    const std::span<const Rgba> row = image.row(y);
    const auto left = static_cast<int>(std::ranges::find_if(row, is_above) - row.begin());
    const auto right = static_cast<int>(row.rend() - std::find_if(row.rbegin(), row.rend(), is_above));
    if (left < right) box = unite(box, {left, y, right - left, 1});
  }
  return box;
}

void clear_hidden(std::span<Rgba> pixels) { HWY_DYNAMIC_DISPATCH(clear_hidden_kernel)(pixels); }

Patch whole_patch(Image image) {
  const Size size = image.size();
  return {size, {}, std::move(image)};
}

Patch trim(const Image& image, const Rect& area) {
  const Rect box = visible_box(image, area);
  if (box.empty()) return {area.size()};
  Patch patch{area.size(), {box.x - area.x, box.y - area.y}, crop(image, box)};
  clear_hidden(patch.pixels.pixels());
  return patch;
}

Patch trim(Image&& image) {
  const Size size = image.size();
  const Rect box = visible_box(image, rect_of(size));
  if (box.empty()) return {size};
  if (box.size().area() >= size.area() - size.area() / 16) {
    image.crop_in_place(box);
  } else {
    image = crop(image, box);
  }
  clear_hidden(image.pixels());
  return {size, box.corner(), std::move(image)};
}

Patch trim(const Patch& patch) {
  Patch trimmed = trim(patch.pixels, rect_of(patch.pixels.size()));
  trimmed.size = patch.size;
  if (!trimmed.box().empty()) trimmed.offset = trimmed.box().moved(patch.offset).corner();
  return trimmed;
}

Patch cell_of(Image&& image, HiddenColor hidden) {
  if (hidden == HiddenColor::cleared) return trim(std::move(image));
  const bool is_empty = std::ranges::all_of(image.pixels(), [](Rgba pixel) { return pixel == clear_pixel; });
  return is_empty ? Patch{image.size()} : whole_patch(std::move(image));
}

Image expand(const Patch& patch) {
  if (patch.is_whole()) return patch.pixels;
  return crop(patch.pixels, rect_of(patch.size, {-patch.offset.x, -patch.offset.y}));
}

PatchFacts facts_of(const Patch& patch) {
  return {patch.size, patch.box(), hash_of("pixels", patch.pixels.size(), hash_bytes(bytes_of(patch.pixels.pixels())))};
}

}  // namespace spritebake
#endif
