#include "bake/plan.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "atlas/settings.hpp"
#include "adjust/row_art.hpp"
#include "base/limits.hpp"

namespace spritebake {

namespace {

/// Image number `index` of the pages and their twins.
std::string name_of_page(const Rule& rule, const ScalePlan& scale, size_t index, std::span<const FileFacts> facts) {
  const size_t count = scale.layout.pages.size();
  const size_t layers = 1 + scale.maps.size();
  const size_t layer = index / count % layers;
  return page_file_name(rule.atlas, rule.name, scale.layout.pages[index % count].number,
                        layer == 0 ? "" : scale.description.maps[layer - 1].name,
                        rule.atlas.formats[index / count / layers], facts.empty() ? Digest{} : facts[index].digest);
}

Manifest::Page page_entry(const Rule& rule, const ScalePlan& scale, size_t index, std::span<const FileFacts> facts,
                          size_t main_format) {
  Manifest::Page page{.size = scale.layout.pages[index].size, .number = scale.layout.pages[index].number};
  const auto next_name = [&] {
    return name_of_page(rule, scale, std::exchange(index, index + scale.layout.pages.size()), facts);
  };
  for (size_t format = 0; format < rule.atlas.formats.size(); ++format) {
    const std::string word(rule.atlas.formats[format].encoder->name);
    (format == main_format ? page.file : page.alternatives[word]) = next_name();
    for (const MapKind& map : scale.description.maps)
      (format == main_format ? page.maps : page.alternative_maps[word])[map.name] = next_name();
  }
  return page;
}

uint64_t look_of_sources(const ScalePlan& scale, size_t sprite) {
  uint64_t look = look_of(scale.measured[sprite].facts);
  for (size_t i = 0; i < scale.maps.size(); ++i)
    look = look_of(look, scale.description.maps[i].name, scale.maps[i].measured[sprite].facts);
  return look;
}

}  // namespace

// Placements number the sprites, then the loose images, and then each map of every sprite.
ScaleImages::ScaleImages(const Rule& rule, const ScalePlan& scale) : rule_(rule), scale_(scale) {
  const auto add = [&](std::vector<PagePlan> pages) { std::ranges::move(pages, std::back_inserter(images_)); };
  for (const PageFormat& format : rule.atlas.formats) {
    add(plan_pages(scale.sprites(), scale.layout, rule.atlas, format));
    for (size_t i = 0; i < scale.maps.size(); ++i) {
      const size_t first = scale.measured.size() + i * scale.sprites().size();
      add(plan_map_pages(scale.maps[i].measured, first, scale.description.maps[i].fill, scale.layout, rule.atlas,
                         format));
    }
  }
  name_pages({});
  for (size_t i = scale.sprites().size(); i < scale.measured.size(); ++i) {
    PagePlan& image = images_.emplace_back(plan_loose_image(scale.measured[i], i));
    image.file = scale.path_of(image.file);
  }
}

void ScaleImages::name_pages(std::span<const FileFacts> facts) {
  for (size_t i = 0; i < page_count(); ++i) images_[i].file = scale_.path_of(name_of_page(rule_, scale_, i, facts));
}

std::pair<const Node&, const PatchFacts&> ScaleImages::source_of(size_t sprite) const {
  if (sprite < scale_.measured.size())
    return {*measured_recipe(scale_.description, sprite).recipe, scale_.measured[sprite].facts};
  const size_t count = scale_.sprites().size();
  const MeasuredMap& map = scale_.maps[(sprite - scale_.measured.size()) / count];
  const size_t index = (sprite - scale_.measured.size()) % count;
  return {*map.images.loose_images[index].recipe, map.measured[index].facts};
}

Manifest make_manifest(const Rule& rule, const ScalePlan& scale, std::span<const FileFacts> pages, size_t format) {
  const std::vector<PageFormat>& formats = rule.atlas.formats;
  Manifest manifest{.animations = scale.description.animations,
                    .repeats = scale.description.repeats,
                    .section_name = std::string(rule.kind.name),
                    .section = scale.description.section,
                    .premultiply = formats[format].premultiply,
                    .extrude = rule.atlas.extrude,
                    .scale = scale.scale,
                    .anticlockwise = rule.atlas.anticlockwise};
  for (size_t i = 0; i < scale.layout.pages.size(); ++i)
    manifest.pages.push_back(page_entry(rule, scale, i, pages, format));
  if (std::ranges::count(formats, !manifest.premultiply, &PageFormat::premultiply) > 0) {
    std::vector<std::string>& words = manifest.premultiplied_alternatives.emplace();
    for (const PageFormat& other : formats) {
      if (other.premultiply && &other != &formats[format]) words.emplace_back(other.encoder->name);
    }
  }
  for (const TilesetArt& tileset : scale.description.tilesets)
    manifest.tilesets[tileset.name] = tileset_entry(tileset, scale.description.maps, rule.atlas.extrude);
  manifest.sprites.reserve(scale.sprites().size());
  for (size_t i = 0; i < scale.sprites().size(); ++i) {
    const Sprite& sprite = scale.measured[i];
    if (const int page = scale.layout.places[i].page; page >= 0)
      manifest.pages[static_cast<size_t>(page)].folder = sprite.section;
    manifest.sprites.push_back({sprite.name, scale.layout.places[i], sprite.stored, sprite.facts.size,
                                scale.description.sprites[i].settings,
                                formats[format].is_lossy() ? look_of_sources(scale, i) : 0});
  }
  return manifest;
}

FileTable files_within(const ScalePlan& scale, const FileTable& files) {
  const std::string prefix = scale.path_of("");
  FileTable within;
  for (const auto& [path, facts] : files) {
    if (path.starts_with(prefix)) within.emplace(path.substr(prefix.size()), facts);
  }
  return within;
}

AtlasSummary summarise(const AtlasPlan& plan) {
  const Description& first = plan.scales.front().description;
  AtlasSummary summary{.sprites = first.sprites.size(), .loose_files = first.loose_images.size()};
  for (const ScalePlan& scale : plan.scales) summary.pages += scale.layout.pages.size();
  return summary;
}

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

/// Smoothing would blend a nine-slice's frame into its middle, which a game then stretches into a streak. So each part
/// is scaled alone, unless one would vanish.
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

void scale_sprite(NamedRecipe& sprite, double scale, const AtlasSettings& settings) {
  const Size from = sprite.recipe->size;
  const Size to = scaled_size(from, scale);
  try {
    check_image_size(to.w, to.h);
  } catch (const Error& error) {
    throw Error({sprite.origin}, error.diagnostic().message, R"(make it smaller, or lower the rule's "scales")");
  }
  const ScaleFilter filter = filter_at(settings, scale);
  const ScaleFilter for_data = filter == ScaleFilter::smooth ? ScaleFilter::smooth_data : filter;
  const ScaleFilter for_sprite = settings.keeps_hidden_color ? for_data : filter;
  for (Recipe& map : sprite.maps) {
    if (!map) continue;
    // What a map holds where its sprite is clear is not meant to be seen, and must not run into the outline.
    const bool is_masked = for_sprite == ScaleFilter::smooth && map->size == from;
    map = scaled_by_parts(map, to, for_data, is_masked ? sprite.recipe : nullptr, sprite.settings.get());
  }
  sprite.recipe = scaled_by_parts(sprite.recipe, to, for_sprite, nullptr, sprite.settings.get());
  if (!sprite.settings || (!sprite.settings->borders && !sprite.settings->content)) return;
  SpriteSettings own = *sprite.settings;
  for (std::optional<Borders>* margins : {&own.borders, &own.content}) {
    if (*margins) *margins = scaled_borders(**margins, from, to);
  }
  sprite.settings = std::make_shared<const SpriteSettings>(own);
}

void scale_description(Description& description, double scale, const Rule& rule, Diagnostics& diagnostics) {
  for (NamedRecipe& sprite : description.sprites) {
    diagnostics.attempt([&] { scale_sprite(sprite, scale, rule.atlas); });
  }
  diagnostics.attempt([&] {
    for (TilesetArt& tileset : description.tilesets) {
      for (NamedRecipe& cell : tileset.cells) scale_sprite(cell, scale, rule.atlas);
    }
    set_tileset_images(description, rule.atlas.extrude);
  });
  for (auto& [name, frames] : description.animations) {
    for (Frame& frame : frames) {
      frame.dx = scaled_length(frame.dx, scale);
      frame.dy = scaled_length(frame.dy, scale);
      if (std::max(std::abs(frame.dx), std::abs(frame.dy)) <= limits::image_side) continue;
      diagnostics.error(rule.json.at("atlas").at("scales").position(),
                        fmt::format("the animation {} shifts a frame past the limit of {}", in_quotes(name),
                                    count_of(limits::image_side, "pixel")),
                        "shift it less, or lower the scale");
    }
  }
}

}  // namespace

std::vector<ScalePlan> split_into_scales(Description description, const Rule& rule, Diagnostics& diagnostics) {
  std::vector<ScalePlan> plans;
  plans.reserve(rule.atlas.scales.size());
  for (const double scale : rule.atlas.scales) plans.push_back({scale, scale_folder(rule.atlas, scale)});
  for (ScalePlan& plan : std::span(plans).subspan(1)) {
    plan.description.sprites = description.sprites;
    plan.description.animations = description.animations;
    plan.description.repeats = description.repeats;
    plan.description.section = description.section;
    plan.description.maps = description.maps;
    plan.description.tilesets = description.tilesets;
    std::ranges::copy_if(description.loose_images, std::back_inserter(plan.description.loose_images),
                         &NamedRecipe::is_tileset);
  }
  plans.front().description = std::move(description);
  for (ScalePlan& plan : plans) {
    Diagnostics found;
    if (plan.scale != 1) scale_description(plan.description, plan.scale, rule, found);
    apply_trimming(plan.description, rule.atlas);
    report_at_scale(found, plan.scale, rule.atlas, diagnostics);
  }
  return plans;
}

void report_at_scale(const Diagnostics& found, double scale, const AtlasSettings& settings, Diagnostics& diagnostics) {
  for (Diagnostic& diagnostic : found.sorted()) {
    if (scale != 1 || settings.scales.size() > 1) diagnostic.message.insert(0, fmt::format("at scale {}, ", scale));
    diagnostics.add(std::move(diagnostic));
  }
}

}  // namespace spritebake
