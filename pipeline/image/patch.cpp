#include "image/patch.hpp"

#include "image/scan.hpp"

namespace spritebake {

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

Image expand(const Patch& patch) {
  if (patch.is_whole()) return patch.pixels;
  return crop(patch.pixels, rect_of(patch.size, {-patch.offset.x, -patch.offset.y}));
}

PatchFacts facts_of(const Patch& patch) {
  return {patch.size, patch.box(), hash_of("pixels", patch.pixels.size(), hash_bytes(bytes_of(patch.pixels.pixels())))};
}

}  // namespace spritebake
