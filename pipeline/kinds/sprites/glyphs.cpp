#include "kinds/sprites/glyphs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/limits.hpp"
#include "base/stored.hpp"
#include "fonts/bitmap_font.hpp"

namespace spritebake {
namespace {

/// A font at one scale. There is a recipe for each glyph of the metrics.
struct ScaledFont {
  FontMetrics metrics;
  std::vector<Recipe> glyphs;
};

/// The characters that a text spells as \uXXXX, as JSON and Java's properties files may.
std::u32string escaped_characters(std::string_view text) {
  std::u32string units;
  for (size_t at = text.find("\\u"); at != std::string_view::npos; at = text.find("\\u", at + 2)) {
    if (const std::optional<uint32_t> unit = parse_hex(text.substr(at + 2, 4), 4))
      units += static_cast<char32_t>(*unit);
  }
  return with_surrogates_joined(units);
}

/// Returns the characters to bake, in sorted order. The result is empty for a bitmap font that keeps all its glyphs.
std::u32string wanted_characters(const FontPlan& plan, const FontFiles& files, Sources& sources) {
  const Json* given = plan.entry->find("characters");
  if (plan.is_bitmap && given == nullptr && files.texts.empty()) return {};
  std::set<char32_t> wanted;
  const auto add = [&](std::u32string_view characters) { wanted.insert(characters.begin(), characters.end()); };
  for (char32_t character = ' '; character <= '~' && given == nullptr; ++character) wanted.insert(character);
  if (given != nullptr) add(code_points(composed(given->string())));
  for (const SourcePath& file : files.texts) {
    const std::string text = sources.text(file, limits::json_bytes);
    add(code_points(text));
    add(escaped_characters(text));
  }
  std::erase_if(wanted, [](char32_t character) {
    return character < ' ' || (character >= 0x7F && character < 0xA0) || character == 0xFEFF;
  });
  if (wanted.empty()) plan.entry->fail("this font has no character", R"(list some in "characters")");
  if (wanted.size() > limits::glyphs)
    plan.entry->fail("this font is past the limit of " + count_of(limits::glyphs, "character"));
  return {wanted.begin(), wanted.end()};
}

void warn_of_missing(std::u32string_view wanted, const FontMetrics& font, const FontPlan& plan, const FontFiles& files,
                     Diagnostics& diagnostics) {
  constexpr size_t most_shown = 24;
  std::u32string missing;
  std::ranges::set_difference(wanted, font.glyphs | std::views::transform(&GlyphMetrics::character),
                              std::back_inserter(missing));
  if (missing.empty()) return;
  diagnostics.warn(
      plan.entry->key_position(),
      fmt::format("{} lacks {}: {}{}", files.font.path, count_of(missing.size(), "character"),
                  in_quotes(to_utf8(missing.substr(0, most_shown))), missing.size() > most_shown ? " and more" : ""),
      R"(use a font that has them, or list only what the game needs in "characters")");
}

std::vector<ScaledFont> draw_typeface(const FontPlan& plan, const SourcePath& file, const std::u32string& characters,
                                      const AtlasSettings& settings, Sources& sources) {
  // Kerning is loaded separately from the glyphs. It is the same at every size, and is not needed when a glyph is drawn
  // again for a page.
  const Digest of_characters = hash_bytes(bytes_of(std::span(characters)));
  const auto read_kerning = [characters](std::string_view bytes, const CellSink&) {
    const Kerning kerning = find_kerning(bytes, characters);
    ByteWriter out;
    put_all<KerningPair>(out.put(kerning.units_per_em), kerning.pairs);
    return FileDetails{out.take()};
  };
  const std::string stored = sources.load(file, {hash_of("kerning", of_characters), false, read_kerning}).details;
  ByteReader in(stored);
  const Kerning kerning{in.get<int>(), get_all<KerningPair>(in)};

  std::vector<ScaledFont> fonts;
  for (const AtlasScale& scale : settings.scales) {
    GlyphStyle style = plan.style;
    style.size *= scale.factor;
    if (style.spread > 0)
      style.spread = std::clamp(scaled_length(style.spread, scale.factor), least_spread, most_spread);
    const auto draw = [characters, style](std::string_view bytes, const CellSink& sink) {
      return FileDetails{
          encode_metrics(draw_glyphs(bytes, characters, style, [&](Image glyph) { sink(trim(std::move(glyph))); }))};
    };
    LoadedImage drawn = sources.load(
        file, {hash_of("glyphs", of_characters, style.size, style.antialias, style.spread), true, draw, true});
    fonts.push_back({decode_metrics(drawn.details), std::move(drawn.cells)});
    fonts.back().metrics.kerning = scaled_kerning(kerning.pairs, style.size, kerning.units_per_em);
  }
  return fonts;
}

ScaledFont cut_bitmap_font(const SourcePath& file, std::u32string_view characters, Sources& sources) {
  const BitmapFont font = read_bitmap_font(sources.text_of_any_encoding(file, limits::json_bytes), file.path);
  std::map<int, Recipe> pages;
  for (const auto& [number, page] : font.pages) {
    const SourcePath image = page_of_font(file, page);
    if (sources.kind_of(image) != FileKind::file)
      throw Error({file.path}, fmt::format("this font's page {} is not there", in_quotes(page)),
                  "put it beside the font");
    pages[number] = sources.image(image);
  }
  ScaledFont cut{font.metrics};
  cut.metrics.glyphs.clear();
  for (size_t i = 0; i < font.sources.size(); ++i) {
    const GlyphMetrics& glyph = font.metrics.glyphs[i];
    if (!characters.empty() && !std::ranges::binary_search(characters, glyph.character)) continue;
    const auto& [page, at] = font.sources[i];
    const Rect area = rect_of(glyph.box.size(), at);
    if (!area.empty() && intersect(area, rect_of(pages.at(page)->size)).empty()) {
      throw Error({file.path}, fmt::format("the glyph {} lies off its page", static_cast<uint32_t>(glyph.character)),
                  "export the font and its pages again");
    }
    cut.metrics.glyphs.push_back(glyph);
    cut.glyphs.push_back(area.empty() ? solid({1, 1}, clear_pixel) : cropped(pages.at(page), area));
  }
  const auto has = [&](char32_t character) {
    return std::ranges::binary_search(cut.metrics.glyphs, character, {}, &GlyphMetrics::character);
  };
  std::erase_if(cut.metrics.kerning, [&](const KerningPair& pair) { return !has(pair.first) || !has(pair.second); });
  return cut;
}

/// Scales a bitmap font. It rounds the edges of each glyph's box and not its size, so that the glyphs keep one
/// baseline.
ScaledFont resized(ScaledFont font, double scale, ScaleFilter filter) {
  FontMetrics& metrics = font.metrics;
  const auto length = [&](int value) { return scaled_length(value, scale); };
  for (int* value : {&metrics.size, &metrics.line_height, &metrics.base}) *value = std::max(length(*value), 1);
  for (int& side : metrics.padding) side = length(side);
  if (metrics.spread > 0) metrics.spread = std::max(length(metrics.spread), 1);
  metrics.kerning = scaled_kerning(metrics.kerning, scale, 1);
  for (size_t i = 0; i < font.glyphs.size(); ++i) {
    auto& [character, box, advance] = metrics.glyphs[i];
    advance = length(advance);
    if (box.empty()) continue;
    box = {length(box.x), length(box.y), std::max(length(box.right()) - length(box.x), 1),
           std::max(length(box.bottom()) - length(box.y), 1)};
    check_image_size(box.w, box.h);
    font.glyphs[i] = scaled(std::move(font.glyphs[i]), box.size(), filter);
  }
  return font;
}

/// Applies the font's colour and effects. An outline widens each advance, so that it does not cover the previous
/// letter.
void decorate(ScaledFont& font, Rgba color, const Effects& effects) {
  const Borders margins = effects.margins();
  const std::array added = {margins.top, margins.right, margins.bottom, margins.left};
  for (size_t side = 0; side < added.size(); ++side) font.metrics.padding[side] += added[side];
  for (size_t i = 0; i < font.glyphs.size(); ++i) {
    GlyphMetrics& glyph = font.metrics.glyphs[i];
    if (effects.outline && glyph.advance > 0) glyph.advance += effects.outline->width;
    if (glyph.box.empty()) continue;
    if (color != white_pixel) font.glyphs[i] = tinted(std::move(font.glyphs[i]), color, Rounding::exact);
    font.glyphs[i] = with_effects(std::move(font.glyphs[i]), effects);
    glyph.box = rect_of(font.glyphs[i]->size, {glyph.box.x - margins.left, glyph.box.y - margins.top});
  }
}

}  // namespace

Description describe_font(const FontPlan& plan, const FontFiles& files, const AtlasSettings& settings,
                          Sources& sources) {
  const std::u32string characters = wanted_characters(plan, files, sources);
  std::vector<ScaledFont> fonts;
  if (plan.is_bitmap) {
    ScaledFont font = cut_bitmap_font(files.font, characters, sources);
    decorate(font, plan.color, plan.effects);
    for (const AtlasScale& scale : settings.scales)
      fonts.push_back(resized(font, scale.factor, filter_at(settings, scale.factor)));
  } else {
    fonts = draw_typeface(plan, files.font, characters, settings, sources);
    for (size_t i = 0; i < fonts.size(); ++i)
      decorate(fonts[i], plan.color, plan.effects.scaled(settings.scales[i].factor));
  }
  warn_of_missing(characters, fonts.front().metrics, plan, files, sources.diagnostics());

  Description description{.font = Font{composed(plan.entry->key())}};
  // Engines measure a font by its glyphs' boxes, so only glyphs that have no pixels are trimmed.
  const SharedSettings inked = std::make_shared<SpriteSettings>(SpriteSettings{.trim = Trim::off, .is_glyph = true});
  const SharedSettings blank = std::make_shared<SpriteSettings>(SpriteSettings{.trim = Trim::on, .is_glyph = true});
  for (size_t i = 0; i < fonts.front().glyphs.size(); ++i) {
    NamedRecipe& glyph = description.sprites.emplace_back(
        NamedRecipe{glyph_name(description.font->name, fonts.front().metrics.glyphs[i].character),
                    fonts.front().glyphs[i], files.font.path, blank});
    for (const ScaledFont& font : fonts) {
      glyph.at_scales.push_back(font.glyphs[i]);
      if (!font.metrics.glyphs[i].box.empty()) glyph.settings = inked;
    }
  }
  for (ScaledFont& font : fonts) description.font->scales.push_back(std::move(font.metrics));
  return description;
}

}  // namespace spritebake
