#include "image/effects.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "image/blend.hpp"

namespace spritebake {
namespace {

/// The alpha channel of an image. The image must have a transparent margin that is wide enough for the effect.
class AlphaPlane {
 public:
  explicit AlphaPlane(const Image& image) : size_(image.size()), values_(size_.count()) {
    std::ranges::transform(image.pixels(), values_.begin(), &Rgba::a);
  }

  /// Dilates the plane by the stroke's disc or square. A disc is a stack of horizontal runs that get longer towards its
  /// middle. So a copy of the plane is dilated horizontally one pixel at a time, and is merged into the result at each
  /// vertical offset where the disc has a run of that length.
  void widen(const Stroke& stroke) {
    std::vector<uint8_t> runs = values_;
    int reach = 0;
    for (int dy = stroke.width; dy >= 0; --dy) {
      const auto is_inside = [&](int dx) {
        return stroke.corners != 0 || dx * dx + dy * dy <= stroke.width * stroke.width;
      };
      for (; reach < stroke.width && is_inside(reach + 1); ++reach) raise_both_ways(runs, std::vector(runs), 1);
      raise_both_ways(values_, runs, Size{size_.w, dy}.count());
    }
  }

  /// Blurs with two box filters along each axis. Together they make a tent filter whose radius is `reach`.
  void blur(int reach) {
    for (const int radius : {reach / 2, reach - reach / 2}) {
      if (radius == 0) continue;
      average(radius, 1);
      average(radius, static_cast<size_t>(size_.w));
    }
  }

  Image colored(Rgba color) const {
    Image image = Image::uninitialised(size_);
    std::ranges::transform(values_, image.pixels().begin(), [&](uint8_t alpha) {
      return Rgba{color.r, color.g, color.b, static_cast<uint8_t>((alpha * color.a + 127) / 255)};
    });
    return image;
  }

 private:
  // The two helpers below treat the plane as one long row. The transparent margins make the wrap-around harmless.

  static void raise_both_ways(std::vector<uint8_t>& target, const std::vector<uint8_t>& source, size_t step) {
    for (size_t i = step; i < target.size(); ++i) target[i] = std::max(target[i], source[i - step]);
    for (size_t i = step; i < target.size(); ++i) target[i - step] = std::max(target[i - step], source[i]);
  }

  void average(int radius, size_t step) {
    const size_t reach = static_cast<size_t>(radius) * step;
    const auto count = static_cast<uint32_t>(2 * radius + 1);
    // These are prefix sums with a stride of `step`. Leading zeros let the window start before the first value.
    std::vector<uint32_t> sums(values_.size() + 2 * reach + step);
    for (size_t i = 0; i < values_.size() + reach; ++i)
      sums[i + reach + step] = sums[i + reach] + (i < values_.size() ? values_[i] : 0U);
    for (size_t i = 0; i < values_.size(); ++i)
      values_[i] = static_cast<uint8_t>((sums[i + 2 * reach + step] - sums[i] + count / 2) / count);
  }

  Size size_;
  std::vector<uint8_t> values_;
};

Image laid_on(Image below, const Image& above) {
  blend_pixels(below.pixels(), above.pixels(), Blend::over, 255);
  return below;
}

}  // namespace

Borders Effects::margins() const {
  const int width = outline ? outline->width : 0;
  const auto side = [&](int shift) { return width + (shadow ? std::max(shadow->blur + shift, 0) : 0); };
  const Point offset = shadow ? shadow->offset : Point{};
  return {side(-offset.x), side(-offset.y), side(offset.x), side(offset.y)};
}

Effects Effects::scaled(double scale) const {
  const auto length = [&](int value) { return static_cast<int>(std::round(value * scale)); };
  Effects result = *this;
  if (outline) result.outline = Stroke{outline->color, std::max(length(outline->width), 1), outline->corners};
  if (shadow)
    result.shadow = Shadow{shadow->color, {length(shadow->offset.x), length(shadow->offset.y)}, length(shadow->blur)};
  return result;
}

Patch drawn_with(const Effects& effects, const Patch& sprite) {
  const Borders margins = effects.margins();
  const Size size = with_margins(sprite.size, margins);
  if (sprite.box().empty()) return {size};
  const Rect area = rect_of(with_margins(sprite.pixels.size(), margins), {-margins.left, -margins.top});
  Image image = crop(sprite.pixels, area);
  if (effects.outline) {
    AlphaPlane shape(image);
    shape.widen(*effects.outline);
    image = laid_on(shape.colored(effects.outline->color), image);
  }
  if (const std::optional<Shadow>& shadow = effects.shadow) {
    AlphaPlane shape(crop(image, rect_of(image.size(), {-shadow->offset.x, -shadow->offset.y})));
    shape.blur(shadow->blur);
    image = laid_on(shape.colored(shadow->color), image);
  }
  return {size, sprite.offset, std::move(image)};
}

}  // namespace spritebake
