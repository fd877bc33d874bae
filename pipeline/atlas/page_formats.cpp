#include "atlas/page_formats.hpp"

#include <algorithm>
#include <numeric>

namespace spritebake {
namespace {

PageFormat read_page_format(const Json& entry, Diagnostics& diagnostics) {
  Words names;
  for (const PageEncoder& encoder : all_page_encoders()) names.push_back(encoder.name);
  const PageEncoder& encoder = all_page_encoders()[(entry.is_object() ? entry.at("format") : entry).choice(names)];
  if (!encoder.is_built_in()) {
    entry.fail(
        fmt::format("this spritebake was built without {}, which {} pages need", encoder.library.first, encoder.title),
        "bake this atlas with a build that has it, such as the one for Linux, or choose another format");
  }
  PageFormat format{.encoder = &encoder, .block = encoder.block};
  if (!entry.is_object()) return format;

  Words keys = encoder.keys;
  keys.emplace_back("format");
  entry.check_keys(keys, diagnostics);
  const auto option = [&](std::string_view key) {
    return std::ranges::count(keys, key) > 0 ? entry.find(key) : nullptr;
  };
  if (const Json* value = option("quality")) format.quality = value->integer(0, 100);
  if (const Json* value = option("colors")) format.colors = value->integer(2, ColorTable::most_colors);
  if (const Json* value = option("dither")) format.dither = value->boolean();
  if (const Json* value = option("near_lossless")) format.near_lossless = value->integer(0, 100);
  if (format.dither && format.colors == 0)
    entry.at("dither").fail("only a page of fewer colours is dithered", R"(add "colors": 256)");
  if (std::ranges::count_if(Words{"quality", "colors", "near_lossless"},
                            [&](std::string_view key) { return option(key) != nullptr; }) > 1)
    entry.fail(R"(a page takes only one of "quality", "colors" and "near_lossless")");
  if (const Json* value = option("block"))
    format.block = 4 + 2 * static_cast<int>(value->choice({"4x4", "6x6", "8x8"}));
  if (const Json* value = option("container")) format.is_dds = value->choice({"ktx", "dds"}) == 1;
  if (const Json* value = option("mipmaps")) format.mipmaps = value->boolean();
  if (const Json* value = option("premultiply")) format.premultiply = value->boolean();
  if (const Json* value = option("flip")) format.flip = value->boolean();
  if (format.flip && format.is_dds)
    entry.at("flip").fail("a DDS file has its rows from the top", R"(use "container": "ktx")");
  return format;
}

/// Sprites are kept apart down to the mip level in which one texel spans this many pixels of the full-size page.
constexpr int mipmap_cell = 4;

/// Sets the defaults of "padding" and "align", so that no sprite's colours leak into its neighbours.
void space_sprites(const Json& atlas, AtlasSettings& settings, int grid) {
  const bool bleeds = settings.bleed && !settings.premultiply;
  // Each of two neighbours needs room for the colours that it spreads outward, by extrusion or by bleed.
  const auto room_for = [&](int reach) { return 2 * (reach - settings.extrude); };
  int padding = std::max(settings.padding, bleeds ? room_for(1) : 0);
  for (const PageFormat& format : settings.formats) {
    // Lossless WebP with bleed gets the same spacing as lossy WebP, so that adding a "quality" later moves no sprite.
    if (format.quality || (bleeds && format.encoder->name == "webp")) {
      padding = std::max(padding, room_for(webp_color_cell));
      grid = std::lcm(grid, webp_color_cell);
    }
    // A compressed block holds few colours, so no block may span two sprites, down to the mip level of `mipmap_cell`.
    if (format.mipmaps) padding = std::max(padding, mipmap_cell * (format.block - 1));
  }
  if (atlas.find("padding") == nullptr) settings.padding = padding;
  if (atlas.find("align") == nullptr) settings.align = grid;
}

}  // namespace

void read_page_formats(const Json& image, AtlasSettings& settings, Diagnostics& diagnostics) {
  if (image.one_or_many().empty()) image.fail("a page needs a format", R"(write, say, ["png", "bc7"])");
  std::vector<PageFormat> formats;
  for (const Json& entry : image.one_or_many()) {
    const PageFormat format = read_page_format(entry, diagnostics);
    if (std::ranges::count(formats, format.encoder, &PageFormat::encoder) > 0)
      entry.fail("this format is listed twice", "keep one, or bake the other by a second rule");
    formats.push_back(format);
    if (entry.is_object() && entry.find("flip") != nullptr)
      settings.formats_that_state_flip.insert(format.encoder->name);
  }
  settings.formats = std::move(formats);
}

void adapt_to_formats(const Json& atlas, AtlasSettings& settings, Diagnostics& diagnostics) {
  int grid = 1;
  for (PageFormat& format : settings.formats) {
    const PageEncoder& encoder = *format.encoder;
    if (std::max(settings.max_size.w, settings.max_size.h) > encoder.longest_side) {
      diagnostics.error(atlas.at("max_size").position(),
                        fmt::format("a {} page has at most {} pixels a side", encoder.title, encoder.longest_side),
                        R"(lower "max_size", or use "image": "png")");
    }
    if (format.quality && settings.premultiply) {
      diagnostics.error(atlas.at("premultiply").position(),
                        "lossy WebP cannot keep clear pixels black, so premultiplied sprites would glow",
                        R"(remove "premultiply", or WebP's "quality")");
    }
    if (format.colors > 0 && settings.keeps_hidden_color) {
      diagnostics.error(atlas.at("clear_pixels").position(),
                        R"(the format's "colors" would change the colours that this keeps)", "remove one of the two");
    }
    if (format.near_lossless && (settings.bleed || settings.premultiply || settings.keeps_hidden_color)) {
      diagnostics.error(
          atlas.at("image").position(),
          R"("near_lossless" changes the colours under alpha 0, which "bleed", "premultiply" and "clear_pixels" set)",
          "remove it, or those");
    }
    if (format.premultiply && settings.keeps_hidden_color) {
      diagnostics.error(atlas.at("clear_pixels").position(),
                        R"(the format's "premultiply" would overwrite the colours that this keeps)",
                        "remove one of the two");
    }
    format.premultiply = format.premultiply || settings.premultiply;
    grid = std::lcm(grid, std::lcm(std::max(format.block, 1), format.mipmaps ? mipmap_cell : 1));
  }
  settings.multiple_of = std::lcm(settings.multiple_of, grid);
  if (atlas.find("bleed") == nullptr && std::ranges::any_of(settings.formats, &PageFormat::mixes_pixels))
    settings.bleed = !settings.premultiply && !settings.keeps_hidden_color;
  space_sprites(atlas, settings, grid);
}

void bleed_by_default(const Json* atlas, AtlasSettings& settings) {
  const auto states = [&](std::string_view key) { return atlas != nullptr && atlas->find(key) != nullptr; };
  if (states("bleed") || settings.bleed || settings.premultiply || settings.keeps_hidden_color) return;
  settings.bleed = true;
  if (states("padding") || settings.extrude > 0) return;
  // Each of two neighbours gets one pixel of its own colours.
  settings.optional_padding = std::max(2 - settings.padding, 0);
  settings.padding += settings.optional_padding;
}

}  // namespace spritebake
