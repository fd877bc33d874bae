#include "kinds/sprites/proposal.hpp"

#include <algorithm>
#include <set>

#include "atlas/settings.hpp"
#include "base/limits.hpp"
#include "base/path.hpp"
#include "codecs/png_writer.hpp"
#include "documents/document.hpp"
#include "fonts/bitmap_font.hpp"
#include "fonts/typeface.hpp"
#include "kinds/sprites/font_plan.hpp"
#include "sources/patterns.hpp"

namespace spritebake {
namespace {

constexpr int usual_font_size = 32;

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

/// Pure magenta is the traditional colour key for "clear" in game art that has no alpha.
bool has_magenta_background(const Image& image) {
  constexpr Rgba magenta{255, 0, 255, 255};
  const auto is_opaque = [](Rgba pixel) { return pixel.a == 255; };
  const auto is_magenta = [&](Rgba pixel) { return pixel == magenta; };
  const std::span<const Rgba> pixels = image.pixels();
  return (is_magenta(pixels.front()) || is_magenta(pixels.back())) && std::ranges::all_of(pixels, is_opaque) &&
         !std::ranges::all_of(pixels, is_magenta);
}

bool can_be_baked(const std::string& file, const ArtSurvey& art) {
  bool is_font = has_typeface_name(file);
  return Diagnostics().attempt([&] {
    if (is_font) draw_glyphs(art.read(file, limits::font_file_bytes), U"", {.size = usual_font_size}, {});
    if (extension_of(file) != ".fnt") return;
    is_font =
        std::ranges::all_of(read_bitmap_font(art.read(file, limits::json_bytes), file).pages, [&](const auto& page) {
          return std::ranges::binary_search(art.files, page_of_font({file}, page.second).path);
        });
  }) && is_font;
}

/// Writes an entry for each font that can be baked. Each entry is named after its file.
void propose_fonts(const ArtSurvey& art, JsonWriter& rule) {
  std::set<std::string> names;
  for (const std::string& file : art.files) {
    if (!can_be_baked(file, art)) continue;
    if (names.empty()) rule.key("fonts").object(JsonWriter::lines);
    const std::string_view stem = without_extension(file_name(file));
    const std::string wanted(suits_file_names(stem) ? stem : "font");
    std::string name = wanted;
    for (int number = 2; !names.insert(fold_case(name)).second; ++number) name = fmt::format("{}-{}", wanted, number);
    rule.key(name).object().member("file", file);
    if (has_typeface_name(file)) rule.member("size", usual_font_size);
    rule.end();
  }
  if (!names.empty()) rule.end();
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
    // Errors are ignored here. The bake will report a file that cannot be read.
    Diagnostics().attempt([&] {
      const DocumentReader* reader = reader_for_name(file);
      if (reader == nullptr || reader->is_working_file) return;
      if (reader->is_layered) {
        const std::string bytes = art.read(file, limits::image_file_bytes);
        if (std::ranges::count_if(reader->open(bytes, nullptr)->outline.slices, &Slice::has_center) > 1)
          sliced.push_back(pattern_for(file));
      } else {
        const Image image = decode_image(art.read(file, limits::image_file_bytes), decoder_for_name(file));
        if (has_magenta_background(image)) keyed.push_back(pattern_for(file));
      }
    });
  }
  propose_fonts(art, rule);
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
