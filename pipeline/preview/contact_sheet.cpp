#include "preview/contact_sheet.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "image/blend.hpp"
#include "image/png_writer.hpp"
#include "image/scale.hpp"
#include "preview/lettering.hpp"

namespace spritebake {
namespace {

constexpr int sheet_gutter = 4;
constexpr int label_lines = 2;
constexpr int widest_sheet = 4096;
constexpr int footer_height = letter_size.h + 2 * sheet_gutter;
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

Image with_straight_alpha(Image image) {
  for (Rgba& pixel : image.pixels()) {
    const auto straight = [alpha = std::max<int>(pixel.a, 1)](int channel) {
      return static_cast<uint8_t>(std::min(255, (channel * 255 + alpha / 2) / alpha));
    };
    pixel = {straight(pixel.r), straight(pixel.g), straight(pixel.b), pixel.a};
  }
  return image;
}

Image fitted(const Image& image, Size room) {
  const auto [w, h] = image.size();
  if (w <= room.w && h <= room.h) return image;
  return resampled(image, {std::clamp(w * room.h / h, 1, room.w), std::clamp(h * room.w / w, 1, room.h)},
                   ScaleFilter::smooth);
}

}  // namespace

ContactSheet::ContactSheet(const Manifest& manifest, Disk& disk)
    : manifest_(manifest),
      room_{usual_length(manifest, &Rect::w, 56), usual_length(manifest, &Rect::h, 24)},
      cell_{room_.w + sheet_gutter, room_.h + label_lines * letter_size.h + 2 + sheet_gutter},
      fitted_(disk, nullptr) {
  const auto count = static_cast<int>(std::max<size_t>(manifest.sprites.size(), 1));
  columns_ = std::clamp(static_cast<int>(std::sqrt(1.6 * count * cell_.h / cell_.w)) + 1, 4,
                        (widest_sheet - sheet_gutter) / cell_.w);
  rows_ = std::min((count + columns_ - 1) / columns_, (limits::image_side - footer_height) / cell_.h);
  shown_ = std::min(manifest.sprites.size(), Size{columns_, rows_}.area());
}

void ContactSheet::add(size_t index, const Patch& pixels) {
  if (index >= shown_) return;
  const SharedPatch sprite = share(whole_patch(manifest_.premultiply ? fitted(with_straight_alpha(pixels.pixels), room_)
                                                                     : fitted(pixels.pixels, room_)));
  fitted_.put(hash_of(index), {&sprite, 1});
}

std::string ContactSheet::png() {
  const int width = columns_ * cell_.w + sheet_gutter;
  const auto columns = static_cast<size_t>(columns_);
  std::vector<std::string> bands(static_cast<size_t>(rows_));
  parallel_for(bands.size(), [&](size_t band) {
    Image row({width, cell_.h}, sheet_paper);
    for (size_t index = band * columns; index < std::min(shown_, (band + 1) * columns); ++index) draw(index, row);
    bands[band] = encode_band(row, Compression::fast);
  });
  Image footer({width, footer_height}, sheet_paper);
  const size_t left_out = manifest_.sprites.size() - shown_;
  const std::string summary = left_out > 0 ? fmt::format("{} more did not fit", left_out) : count_of(shown_, "sprite");
  draw_text(footer, summary, {sheet_gutter, sheet_gutter}, sheet_ink);
  bands.push_back(encode_band(footer, Compression::fast));
  return assemble_png({width, rows_ * cell_.h + footer_height}, bands);
}

void ContactSheet::draw(size_t index, Image& row) {
  const std::optional<std::vector<SharedPatch>> stored = fitted_.find(hash_of(index));
  if (!stored) {
    throw Error({}, "cannot keep the contact sheet's sprites in the temporary folder", "free some space there");
  }
  const Point corner{sheet_gutter + static_cast<int>(index) % columns_ * cell_.w, sheet_gutter};
  const Image& sprite = stored->front()->pixels;
  const Image centred = crop(sprite, rect_of(room_, {(sprite.width() - room_.w) / 2, (sprite.height() - room_.h) / 2}));
  Image tile = checked_ground(room_);
  blend_pixels(tile.pixels(), centred.pixels(), Blend::over, 255);
  paste(row, tile, corner);

  const auto line_length = static_cast<size_t>(room_.w / letter_size.w);
  std::string_view name = manifest_.sprites[index].name;
  name.remove_prefix(name.size() - std::min(name.size(), label_lines * line_length));
  for (int y = corner.y + room_.h + 2; !name.empty(); y += letter_size.h) {
    draw_text(row, name.substr(0, line_length), {corner.x, y}, sheet_ink);
    name.remove_prefix(std::min(name.size(), line_length));
  }
}

}  // namespace spritebake
