#include "adjust/row_art.hpp"

#include <array>

#include "image/scale.hpp"

namespace spritebake {
namespace {

/// The nine parts of a nine-slice, some of which may be empty.
std::vector<Rect> nine_parts(Size size, const Borders& borders) {
  const std::array xs{0, borders.left, size.w - borders.right, size.w};
  const std::array ys{0, borders.top, size.h - borders.bottom, size.h};
  std::vector<Rect> parts;
  for (size_t row = 0; row < 3; ++row) {
    for (size_t column = 0; column < 3; ++column)
      parts.push_back({xs[column], ys[row], xs[column + 1] - xs[column], ys[row + 1] - ys[row]});
  }
  return parts;
}

/// Scales a sprite. Smoothing would blend a nine-slice's frame into its middle, which a game then stretches into a
/// streak. So each part of a nine-slice is scaled separately, unless a part would vanish.
Recipe scaled_by_parts(const Recipe& whole, Size to, ScaleFilter filter, const Recipe& coverage,
                       const SpriteSettings* own) {
  if (filter == ScaleFilter::nearest || own == nullptr || !own->borders) return scaled(whole, to, filter, coverage);
  const std::vector<Rect> before = nine_parts(whole->size, *own->borders);
  const std::vector<Rect> after = nine_parts(to, scaled_borders(*own->borders, whole->size, to));
  std::vector<Layer> layers;
  for (size_t i = 0; i < before.size(); ++i) {
    const Rect& part = before[i];
    if (part.empty() != after[i].empty()) return scaled(whole, to, filter, coverage);
    if (part.empty()) continue;
    const auto part_of = [&](const Recipe& recipe) {
      return recipe ? mosaic(part.size(), {{.recipe = recipe, .at = {-part.x, -part.y}}}, 0) : nullptr;
    };
    layers.push_back(
        {.recipe = scaled(part_of(whole), after[i].size(), filter, part_of(coverage)), .at = after[i].corner()});
  }
  return mosaic(to, std::move(layers), 0);
}

void check_size(int64_t w, int64_t h, const NamedRecipe& item, const char* remedy) {
  try {
    check_image_size(w, h);
  } catch (const Error& error) {
    throw Error({item.origin}, error.diagnostic().message, remedy);
  }
}

void scale_art(RowArt& art, Size to, double scale, const SpriteSettings* own, const AtlasSettings& settings) {
  const ScaleFilter filter = filter_at(settings, scale);
  const ScaleFilter for_data = filter == ScaleFilter::smooth ? ScaleFilter::smooth_data : filter;
  const ScaleFilter for_sprite = settings.keeps_hidden_color ? for_data : filter;
  for (Recipe& map : art.maps) {
    if (!map) continue;
    // A map's pixels under the sprite's transparent pixels are not meant to be seen.
    // They must not be filtered into the sprite's edge.
    const bool is_masked = for_sprite == ScaleFilter::smooth && map->size == art.recipe->size;
    map = scaled_by_parts(map, to, for_data, is_masked ? art.recipe : nullptr, own);
  }
  art.recipe = scaled_by_parts(art.recipe, to, for_sprite, nullptr, own);
}

double own_scale(const Row& row, double scale) {
  return row.settings && row.settings->scale ? scale_product(scale, *row.settings->scale) : scale;
}

/// Adds an outline and a shadow to the sprite.
/// Each map grows to the new size, and its fill colour covers the added margins.
void add_effects(RowArt& art, const Effects& effects, std::span<const MapKind> maps) {
  if (effects.empty()) return;
  art.recipe = with_effects(std::move(art.recipe), effects);
  const Borders margins = effects.margins();
  for (size_t i = 0; i < art.maps.size(); ++i) {
    if (!art.maps[i]) continue;
    const Size size = art.recipe->size;
    art.maps[i] =
        mosaic(size, {{solid(size, maps[i].fill)}, {.recipe = art.maps[i], .at = {margins.left, margins.top}}}, 0);
  }
}

RowArt glyph_art(const NamedRecipe& item, const AtlasSettings& settings, double scale) {
  const auto found = std::ranges::find(settings.scales, scale, &AtlasScale::factor);
  return {item.at_scales.at(static_cast<size_t>(found - settings.scales.begin()))};
}

RowArt art_of(const NamedRecipe& item, const Row& row, const Rule& rule, std::span<const MapKind> maps, double scale) {
  if (row.is_glyph()) return glyph_art(item, rule.atlas, scale);
  scale = own_scale(row, scale);
  RowArt art{scale != 1 && item.drawing ? item.drawing : item.recipe, item.maps};
  if (row.size != art.recipe->size) check_size(row.size.w, row.size.h, item, "make it or its effects smaller");
  if (row.source.color_key > 0)
    art.recipe = recolored(std::move(art.recipe), rule.settings[row.source.color_key - 1].color_key);
  if (row.settings) add_effects(art, row.settings->effects, maps);
  if (row.source.variant > 0) {
    const Variant& variant = rule.variants[row.source.variant - 1];
    if (variant.swaps) art.recipe = recolored(std::move(art.recipe), variant.swaps);
    if (variant.tint != white_pixel) art.recipe = tinted(std::move(art.recipe), variant.tint, Rounding::exact);
    add_effects(art, variant.effects, maps);
  }
  if (scale == 1) return art;
  const Size to = scaled_size(row.size, scale);
  check_size(to.w, to.h, item, R"(make it smaller, or lower the rule's "scales")");
  scale_art(art, to, scale, row.settings.get(), rule.atlas);
  return art;
}

}  // namespace

RowArt sprite_art(const Row& row, std::span<const NamedRecipe> items, const Rule& rule, std::span<const MapKind> maps,
                  double scale) {
  return art_of(items[row.source.item], row, rule, maps, scale);
}

Recipe image_recipe(const Row& row, std::span<const NamedRecipe> items, const Rule& rule, std::span<const MapKind> maps,
                    double scale) {
  const RowSource& source = row.source;
  if (!source.is_tileset()) return items[source.item].recipe;
  const int margin = rule.atlas.extrude;
  const Size step = grown(rect_of(scaled_size(row.size, scale)), margin).size();
  std::vector<Layer> layers;
  for (const NamedRecipe& cell : items.subspan(source.item, source.grid.count())) {
    const RowArt art = art_of(cell, row, rule, maps, scale);
    if (layers.empty()) {
      check_size(int64_t{step.w} * source.grid.w, int64_t{step.h} * source.grid.h, cell,
                 R"(split the tileset, or lower "extrude")");
    }
    const auto index = static_cast<int>(layers.size());
    layers.push_back(
        {.recipe = source.map > 0 ? art.map_or_fill(source.map - 1, maps[source.map - 1].fill) : art.recipe,
         .at = {margin + index % source.grid.w * step.w, margin + index / source.grid.w * step.h}});
  }
  return exact(mosaic({step.w * source.grid.w, step.h * source.grid.h}, std::move(layers), margin));
}

Trim trim_of(const Row& row, const AtlasSettings& settings) {
  const SpriteSettings* own = row.settings.get();
  return own == nullptr ? settings.trim : own->borders ? Trim::off : own->trim.value_or(settings.trim);
}

Rect stored_box(const PatchFacts& facts, const Row& row, const AtlasSettings& settings) {
  const Rect whole = rect_of(facts.size);
  if (!is_trimmed(row, settings)) return whole;
  return facts.box.empty() ? facts.box : intersect(grown(facts.box, settings.trim_margin), whole);
}

Recipe as_stored(Recipe recipe, const Row& row, const AtlasSettings& settings) {
  if (settings.trim_threshold == 0 && !settings.keeps_hidden_color) return recipe;
  if (is_trimmed(row, settings)) recipe = trimmed_above(std::move(recipe), settings.trim_threshold);
  return settings.keeps_hidden_color ? exact(std::move(recipe)) : recipe;
}

void make_room_for(const Effects& effects, Row& row) {
  if (effects.empty()) return;
  const Borders by = effects.margins();
  const Size before = std::exchange(row.size, with_margins(row.size, by));
  if (!row.settings) return;
  SpriteSettings own = *row.settings;
  own.marks = own.marks.moved({by.left, by.top});
  if (own.pivot)
    own.pivot =
        Pivot{(own.pivot->x * before.w + by.left) / row.size.w, (own.pivot->y * before.h + by.top) / row.size.h};
  for (std::optional<Borders>* margins : {&own.borders, &own.content}) {
    if (const std::optional<Borders> old = *margins)
      *margins = Borders{old->left + by.left, old->top + by.top, old->right + by.right, old->bottom + by.bottom};
  }
  row.settings = std::make_shared<const SpriteSettings>(own);
}

SharedSettings settings_at(const Row& row, double scale) {
  scale = own_scale(row, scale);
  if (scale == 1 || !row.settings || (!row.settings->borders && !row.settings->content && row.settings->marks.empty()))
    return row.settings;
  SpriteSettings own = *row.settings;
  own.marks = own.marks.stretched(row.size, scaled_size(row.size, scale));
  for (std::optional<Borders>* margins : {&own.borders, &own.content}) {
    if (*margins) *margins = scaled_borders(**margins, row.size, scaled_size(row.size, scale));
  }
  return std::make_shared<const SpriteSettings>(own);
}

SharedSettings cropped_settings(SharedSettings settings, Size whole, const Rect& box, Trim trim) {
  if (!settings || box.empty()) return settings;
  SpriteSettings own = *settings;
  own.marks = own.marks.moved({-box.x, -box.y});
  if (own.pivot && trim == Trim::crop)
    own.pivot = Pivot{(own.pivot->x * whole.w - box.x) / box.w, (own.pivot->y * whole.h - box.y) / box.h};
  if (std::optional<Borders>& margins = own.content) {
    const int left = std::clamp(margins->left - box.x, 0, box.w);
    const int top = std::clamp(margins->top - box.y, 0, box.h);
    margins = Borders{left, top, std::clamp(margins->right - (whole.w - box.right()), 0, box.w - left),
                      std::clamp(margins->bottom - (whole.h - box.bottom()), 0, box.h - top)};
  }
  return std::make_shared<const SpriteSettings>(own);
}

Manifest::Tileset tileset_entry(const Row& tileset, std::span<const MapKind> maps, double scale, int extrude,
                                std::string_view suffix) {
  Manifest::Tileset entry{fmt::format("{}{}.png", tileset.name, suffix), scaled_size(tileset.size, scale),
                          tileset.source.grid, extrude};
  for (const MapKind& map : maps) entry.maps[map.name] = fmt::format("{}{}.{}.png", tileset.name, suffix, map.name);
  return entry;
}

}  // namespace spritebake
