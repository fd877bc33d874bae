#include "preview/contact_sheet.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "image/blend.hpp"
#include "image/scale.hpp"
#include "preview/lettering.hpp"

namespace spritebake {
namespace {

constexpr int sheet_gutter = 4;
constexpr int label_lines = 2;
constexpr int widest_sheet = 4096;
constexpr Rgba sheet_paper{40, 42, 50, 255};
constexpr Rgba sheet_ink{220, 222, 230, 255};

int usual_length(const Manifest& manifest, int Rect::*side, int least) {
  constexpr int longest = 256;
  std::vector<int> lengths = {least};
  for (const Manifest::Entry& sprite : manifest.sprites) lengths.push_back(sprite.box.*side);
  std::ranges::sort(lengths);
  return std::clamp(lengths[lengths.size() * 9 / 10], least, longest);
}

Image checked_ground(Size size) {
  Image ground(size, {132, 134, 142, 255});
  for (int y = 0; y < size.h; ++y) {
    for (int x = 0; x < size.w; ++x) {
      if ((x / 8 + y / 8) % 2 == 0) ground.at(x, y) = {146, 148, 156, 255};
    }
  }
  return ground;
}

Image fitted(Image image, Size room, bool is_premultiplied) {
  for (Rgba& pixel : is_premultiplied ? image.pixels() : std::span<Rgba>()) {
    const auto straight = [alpha = std::max<int>(pixel.a, 1)](int channel) {
      return static_cast<uint8_t>(std::min(255, (channel * 255 + alpha / 2) / alpha));
    };
    pixel = {straight(pixel.r), straight(pixel.g), straight(pixel.b), pixel.a};
  }
  const auto [w, h] = image.size();
  if (w <= room.w && h <= room.h) return image;
  return resampled(image, {std::clamp(w * room.h / h, 1, room.w), std::clamp(h * room.w / w, 1, room.h)},
                   ScaleFilter::smooth);
}

}  // namespace

ContactSheet::ContactSheet(const Manifest& manifest)
    : manifest_(manifest),
      room_{usual_length(manifest, &Rect::w, 56), usual_length(manifest, &Rect::h, 24)},
      cell_{room_.w + sheet_gutter, room_.h + label_lines * letter_size.h + 2 + sheet_gutter} {
  const auto count = static_cast<int>(std::max<size_t>(manifest.sprites.size(), 1));
  columns_ = std::clamp(static_cast<int>(std::sqrt(1.6 * count * cell_.h / cell_.w)) + 1, 4,
                        (widest_sheet - sheet_gutter) / cell_.w);
  const int footer = letter_size.h + 2 * sheet_gutter;
  const int rows = std::min((count + columns_ - 1) / columns_, (limits::image_side - footer) / cell_.h);
  shown_ = std::min(manifest.sprites.size(), Size{columns_, rows}.area());
  image_ = Image({columns_ * cell_.w + sheet_gutter, rows * cell_.h + footer}, sheet_paper);
  const size_t left_out = manifest.sprites.size() - shown_;
  const std::string summary = left_out > 0 ? fmt::format("{} more did not fit", left_out) : count_of(shown_, "sprite");
  draw_text(image_, summary, {sheet_gutter, rows * cell_.h + sheet_gutter}, sheet_ink);
}

void ContactSheet::draw(size_t index, const Patch& pixels) {
  if (index >= shown_) return;
  const auto number = static_cast<int>(index);
  const Point corner{sheet_gutter + number % columns_ * cell_.w, sheet_gutter + number / columns_ * cell_.h};
  const Image sprite = fitted(pixels.pixels, room_, manifest_.premultiply);
  const Image centred = crop(sprite, rect_of(room_, {(sprite.width() - room_.w) / 2, (sprite.height() - room_.h) / 2}));
  Image tile = checked_ground(room_);
  blend_pixels(tile.pixels(), centred.pixels(), Blend::over, 255);
  paste(image_, tile, corner);

  const auto line_length = static_cast<size_t>(room_.w / letter_size.w);
  std::string_view name = manifest_.sprites[index].name;
  name.remove_prefix(name.size() - std::min(name.size(), label_lines * line_length));
  for (int y = corner.y + room_.h + 2; !name.empty(); y += letter_size.h) {
    draw_text(image_, name.substr(0, line_length), {corner.x, y}, sheet_ink);
    name.remove_prefix(std::min(name.size(), line_length));
  }
}

}  // namespace spritebake
