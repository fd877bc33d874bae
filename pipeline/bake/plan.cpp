#include "bake/plan.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/path.hpp"
#include "image/scale.hpp"

namespace spritebake {
namespace {

/// Returns the file name of a page or a map's page. `index` counts in the order of `ScaleImages::all`.
std::string name_of_page(const ScalePlan& scale, size_t index, std::span<const FileFacts> facts) {
  const Rule& rule = scale.art.rule();
  const std::vector<Layout::Page>& pages = scale.table.layout.pages;
  const size_t layers = 1 + scale.art.maps().size();
  const size_t layer = index / pages.size() % layers;
  return page_file_name(rule.atlas, rule.name, pages[index % pages.size()].number, scale.place.suffix,
                        layer == 0 ? "" : scale.art.maps()[layer - 1].name,
                        rule.atlas.formats[index / pages.size() / layers],
                        facts.empty() ? Digest{} : facts[index].digest);
}

/// A tileset's files have the scale's suffix. Other loose images are never scaled, and have none.
std::string name_of_image(const ScalePlan& scale, const Row& image) {
  if (!image.source.is_tileset()) return image.name;
  const std::string_view stem = without_extension(image.name);
  return std::string(image.name)
      .insert((image.source.map > 0 ? without_extension(stem) : stem).size(), scale.place.suffix);
}

/// Returns a sprite's facts as the manifest shows them.
/// A cropped sprite has the size of its stored box, or 1x1 if it is blank.
PatchFacts shown_facts(const ScalePlan& scale, size_t index) {
  const Sprite& sprite = scale.sprites()[index];
  if (!is_cropped(scale.art.assembly().sprites[index], scale.art.rule().atlas)) return sprite.facts;
  if (sprite.stored.empty()) return {{1, 1}, {}, sprite.facts.pixels};
  return {sprite.stored.size(), sprite.facts.box.moved({-sprite.stored.x, -sprite.stored.y}), sprite.facts.pixels};
}

Manifest::Entry sprite_entry(const ScalePlan& scale, size_t index) {
  const Sprite& sprite = scale.sprites()[index];
  const Row& row = scale.art.assembly().sprites[index];
  Manifest::Entry entry{sprite.name, scale.table.layout.places[index], sprite.stored, shown_facts(scale, index).size,
                        settings_at(row, scale.art.scale())};
  if (sprite.shape) entry.mesh = SharedMesh(sprite.shape, &sprite.shape->mesh);
  if (const AtlasSettings& settings = scale.art.rule().atlas; is_cropped(row, settings)) {
    entry.settings =
        cropped_settings(std::move(entry.settings), sprite.facts.size, sprite.stored, trim_of(row, settings));
    entry.box = rect_of(sprite.stored.size());
  }
  return entry;
}

/// Whether the manifest needs fingerprints because comparing pages cannot show which sprites were repainted.
/// That is the case for a lossy format, and for nested pages with maps, which hold only part of each sprite's maps.
bool needs_fingerprints(const ScalePlan& scale, size_t format) {
  const AtlasSettings& settings = scale.art.rule().atlas;
  return settings.formats[format].is_lossy() || (settings.nests && !scale.table.maps.empty());
}

Manifest::PlacedFont font_entry(const ScalePlan& scale, const Font& font) {
  const std::span<const Sprite> sprites = scale.sprites();
  Manifest::PlacedFont placed{font.scales[scale.art.index()]};
  for (const GlyphMetrics& glyph : placed.metrics.glyphs) {
    const auto sprite = std::ranges::lower_bound(sprites, glyph_name(font.name, glyph.character), {}, &Sprite::name);
    placed.places.push_back(
        glyph.box.empty() ? Place{} : scale.table.layout.places[static_cast<size_t>(sprite - sprites.begin())]);
  }
  return placed;
}

Manifest::Page page_entry(const ScalePlan& scale, size_t index, std::span<const FileFacts> facts, size_t main_format) {
  const std::vector<Layout::Page>& pages = scale.table.layout.pages;
  const std::vector<PageFormat>& formats = scale.art.rule().atlas.formats;
  Manifest::Page page{.size = pages[index].size, .number = pages[index].number};
  const auto next_name = [&] { return name_of_page(scale, std::exchange(index, index + pages.size()), facts); };
  for (size_t format = 0; format < formats.size(); ++format) {
    const std::string word(formats[format].encoder->name);
    (format == main_format ? page.file : page.alternatives[word]) = next_name();
    for (const MapKind& map : scale.art.maps())
      (format == main_format ? page.maps : page.alternative_maps[word])[map.name] = next_name();
  }
  return page;
}

}  // namespace

uint64_t ScalePlan::fingerprint(size_t sprite) const {
  uint64_t all = fingerprint_of(shown_facts(*this, sprite));
  for (size_t i = 0; i < table.maps.size(); ++i)
    all = fingerprint_of(all, art.maps()[i].name, table.maps[i].sprites[sprite].facts);
  return all;
}

ScaleImages::ScaleImages(const ScalePlan& scale) : scale_(scale) {
  const AtlasSettings& settings = scale.art.rule().atlas;
  const ScaleTable& table = scale.table;
  const auto add = [&](std::vector<PagePlan> pages) { std::ranges::move(pages, std::back_inserter(images_)); };
  for (const PageFormat& format : settings.formats) {
    add(plan_pages(scale.sprites(), table.layout, settings, format));
    for (size_t i = 0; i < table.maps.size(); ++i)
      add(plan_map_pages(table.maps[i].sprites, scale.sprites(), scale.art.maps()[i].fill, table.layout, settings,
                         format));
  }
  page_count_ = images_.size();
  name_pages({});
  for (size_t row = 0; row < table.images.sprites.size(); ++row) {
    if (!scale.art.has_image(row)) continue;
    PagePlan& image = images_.emplace_back(plan_loose_image(table.images.sprites[row], row));
    image.file = scale.place.path_of(name_of_image(scale, scale.art.assembly().images[row]));
  }
}

void ScaleImages::name_pages(std::span<const FileFacts> facts) {
  for (size_t i = 0; i < page_count_; ++i) images_[i].file = scale_.place.path_of(name_of_page(scale_, i, facts));
}

SharedPatch ScaleImages::pixels(size_t image, size_t row, RecipePixels& source) const {
  const ScaleArt& art = scale_.art;
  const ScaleTable& table = scale_.table;
  const auto fetch = [&](const Recipe& recipe, const Column& column, std::span<const Row> rows) {
    // The unit may have been described only now, from a file that was saved since it was checked.
    if (recipe->key != column.keys[row]) throw SourceChanged(art.origin(rows[row]));
    return source.trimmed(*recipe, column.sprites[row].facts);
  };
  if (image >= page_count_) return fetch(art.image(row), table.images, art.assembly().images);
  const RowArt sprite = art.sprite(row);
  const size_t layer = image / table.layout.pages.size() % (1 + table.maps.size());
  if (layer == 0) return fetch(sprite.recipe, table.sprites, art.assembly().sprites);
  return fetch(art.map(sprite, layer - 1, scale_.sprites()[row].stored), table.maps[layer - 1], art.assembly().sprites);
}

Manifest manifest_head(const ScalePlan& scale, std::span<const FileFacts> pages, size_t format) {
  const Rule& rule = scale.art.rule();
  const Assembly& assembly = scale.art.assembly();
  const std::vector<PageFormat>& formats = rule.atlas.formats;
  Manifest manifest{.repeats = assembly.repeats,
                    .section_name = std::string(rule.kind.name),
                    .section = assembly.sections[scale.art.index()],
                    .premultiply = formats[format].premultiply,
                    .extrude = rule.atlas.extrude,
                    .scale = scale_product(scale.art.scale(), rule.atlas.source_scale),
                    .anticlockwise = rule.atlas.anticlockwise,
                    .variant_lookup = with_suffix("variants.png", scale.place.suffix),
                    .is_nested = rule.atlas.nests};
  for (const Variant& variant : rule.unbaked_variants) {
    const int row = static_cast<int>(manifest.variants.size()) + 1;
    manifest.variants[variant.name] = {variant.swaps ? variant.swaps->swaps : std::vector<ColorSwap>(), variant.tint,
                                       row};
  }
  for (size_t i = 0; i < scale.table.layout.pages.size(); ++i)
    manifest.pages.push_back(page_entry(scale, i, pages, format));
  if (std::ranges::count(formats, !manifest.premultiply, &PageFormat::premultiply) > 0) {
    std::vector<std::string>& words = manifest.premultiplied_alternatives.emplace();
    for (const PageFormat& other : formats) {
      if (other.premultiply && &other != &formats[format]) words.emplace_back(other.encoder->name);
    }
  }
  for (const Row& tileset : assembly.tilesets)
    manifest.tilesets[tileset.name] =
        tileset_entry(tileset, scale.art.maps(), scale.art.scale(), rule.atlas.extrude, scale.place.suffix);
  for (const Font& font : assembly.fonts) manifest.fonts[font.name] = font_entry(scale, font);
  const auto further = std::span(rule.atlas.scales).subspan(1);
  if (scale.art.index() == 0 &&
      std::ranges::any_of(further, [](const AtlasScale& one) { return one.suffix.has_value(); })) {
    for (size_t i = 1; i <= further.size(); ++i)
      manifest.scale_manifests.push_back(place_of_scale(rule.atlas, i).manifest_path());
  }
  return manifest;
}

void add_lists(Manifest& manifest, const ScalePlan& scale, size_t format) {
  const Assembly& assembly = scale.art.assembly();
  const bool has_fingerprints = needs_fingerprints(scale, format);
  const auto add_sprites = [&] {
    manifest.sprites.reserve(assembly.sprites.size());
    for (size_t i = 0; i < assembly.sprites.size(); ++i) {
      if (assembly.sprites[i].is_glyph()) continue;
      Manifest::Entry& entry = manifest.sprites.emplace_back(sprite_entry(scale, i));
      if (!entry.is_blank()) manifest.pages[static_cast<size_t>(entry.place.page)].folder = scale.sprites()[i].section;
      if (has_fingerprints) entry.fingerprint = scale.fingerprint(i);
    }
  };
  const auto add_animations = [&] {
    manifest.animations = assembly.animations;
    if (scale.art.scale() == 1) return;
    for (auto& [name, frames] : manifest.animations) {
      for (Frame& frame : frames) {
        frame.dx = scaled_length(frame.dx, scale.art.scale());
        frame.dy = scaled_length(frame.dy, scale.art.scale());
      }
    }
  };
  in_parallel({add_sprites, add_animations});
}

Digest lists_key(const ScalePlan& scale) {
  std::vector<Point> offsets(scale.sprites().size());
  std::vector<uint64_t> fingerprints(needs_fingerprints(scale, 0) ? offsets.size() : 0);
  ByteWriter shapes;
  for (const Sprite& sprite : scale.sprites()) {
    if (sprite.shape) shapes.put(sprite.shape->digest);
  }
  std::ranges::transform(scale.sprites(), offsets.begin(), [](const Sprite& sprite) { return sprite.stored.corner(); });
  parallel_for(fingerprints.size(), [&](size_t i) { fingerprints[i] = scale.fingerprint(i); });
  // The layout's key covers the rule, the assembly and the stored sizes.
  return hash_of(scale.table.layout_key, hash_bytes(bytes_of(std::span(offsets))),
                 hash_bytes(bytes_of(std::span(fingerprints))), hash_bytes(shapes.bytes()));
}

AtlasSummary summarise(const AtlasPlan& plan) {
  AtlasSummary summary{.sprites = plan.table.assembly.sprites.size(), .loose_files = plan.table.assembly.images.size()};
  for (const Font& font : plan.table.assembly.fonts) summary.sprites -= font.scales.front().glyphs.size();
  for (const ScaleTable& scale : plan.table.scales) summary.pages += scale.layout.pages.size();
  return summary;
}

}  // namespace spritebake
