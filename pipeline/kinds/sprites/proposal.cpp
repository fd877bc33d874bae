#include "kinds/sprites/proposal.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "codecs/png_writer.hpp"
#include "documents/document.hpp"
#include "sources/patterns.hpp"

namespace spritebake {
namespace {

/// A ball, so that the first bake has something to show.
Image starter_sprite() {
  constexpr int side = 16;
  Image image({side, side});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto within = [&](int cx, int cy, int diameter) {
        return (2 * x - cx) * (2 * x - cx) + (2 * y - cy) * (2 * y - cy) <= diameter * diameter;
      };
      if (within(15, 15, 14)) image.at(x, y) = {64, 24, 48, 255};
      if (within(15, 15, 12)) image.at(x, y) = within(12, 12, 11) ? Rgba{220, 64, 72, 255} : Rgba{160, 40, 72, 255};
      if (within(10, 10, 3)) image.at(x, y) = {255, 220, 200, 255};
    }
  }
  return image;
}

/// Pure magenta in an image with no transparency has stood for "clear" in games since long before alpha.
bool has_magenta_background(const Image& image) {
  constexpr Rgba magenta{255, 0, 255, 255};
  const auto is_opaque = [](Rgba pixel) { return pixel.a == 255; };
  const auto is_magenta = [&](Rgba pixel) { return pixel == magenta; };
  const std::span<const Rgba> pixels = image.pixels();
  return (is_magenta(pixels.front()) || is_magenta(pixels.back())) && std::ranges::all_of(pixels, is_opaque) &&
         !std::ranges::all_of(pixels, is_magenta);
}

}  // namespace

Starter start_sprites(const std::string& source, JsonWriter& rule) {
  rule.member("source", source);
  return {.sprite = "ball", .files = {{"ball.png", encode_png(starter_sprite())}}};
}

void propose_sprite_keys(const ArtSurvey& art, JsonWriter& rule) {
  std::vector<std::string> keyed;
  std::vector<std::string> sliced;
  for (const std::string& file : art.files) {
    // A file that cannot be read is the bake's to report.
    Diagnostics().attempt([&] {
      const DocumentReader* reader = reader_for_name(file);
      if (reader != nullptr && reader->is_layered) {
        const std::string bytes = art.read(file, limits::image_file_bytes);
        if (std::ranges::count_if(reader->open(bytes, nullptr)->outline.slices, &Slice::has_center) > 1)
          sliced.push_back(pattern_for(file));
      } else if (reader != nullptr) {
        const Image image = decode_image(art.read(file, limits::image_file_bytes), decoder_for_name(file));
        if (has_magenta_background(image)) keyed.push_back(pattern_for(file));
      }
    });
  }
  if (!sliced.empty())
    rule.key("sheets").array().object().keep_order().key("match").list(sliced).member("by", "slices").end().end();
  if (!keyed.empty())
    rule.key("settings")
        .array()
        .object()
        .keep_order()
        .key("match")
        .list(keyed)
        .member("color_key", "#ff00ff")
        .end()
        .end();
}

}  // namespace spritebake
