#include "bake/plan.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "image/scale.hpp"

namespace spritebake {
namespace {

/// Image number `index` of the pages and their twins.
std::string name_of_page(const ScalePlan& scale, size_t index, std::span<const FileFacts> facts) {
  const Rule& rule = scale.art.rule();
  const std::vector<Layout::Page>& pages = scale.table.layout.pages;
  const size_t layers = 1 + scale.art.maps().size();
  const size_t layer = index / pages.size() % layers;
  return page_file_name(
      rule.atlas, rule.name, pages[index % pages.size()].number, layer == 0 ? "" : scale.art.maps()[layer - 1].name,
      rule.atlas.formats[index / pages.size() / layers], facts.empty() ? Digest{} : facts[index].digest);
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
  uint64_t all = fingerprint_of(sprites()[sprite].facts);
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
      add(plan_map_pages(table.maps[i].sprites, scale.art.maps()[i].fill, table.layout, settings, format));
  }
  page_count_ = images_.size();
  name_pages({});
  for (size_t row = 0; row < table.images.sprites.size(); ++row) {
    if (!scale.art.has_image(row)) continue;
    PagePlan& image = images_.emplace_back(plan_loose_image(table.images.sprites[row], row));
    image.file = scale.path_of(image.file);
  }
}

void ScaleImages::name_pages(std::span<const FileFacts> facts) {
  for (size_t i = 0; i < page_count_; ++i) images_[i].file = scale_.path_of(name_of_page(scale_, i, facts));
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
                    .scale = scale.art.scale(),
                    .anticlockwise = rule.atlas.anticlockwise};
  for (size_t i = 0; i < scale.table.layout.pages.size(); ++i)
    manifest.pages.push_back(page_entry(scale, i, pages, format));
  if (std::ranges::count(formats, !manifest.premultiply, &PageFormat::premultiply) > 0) {
    std::vector<std::string>& words = manifest.premultiplied_alternatives.emplace();
    for (const PageFormat& other : formats) {
      if (other.premultiply && &other != &formats[format]) words.emplace_back(other.encoder->name);
    }
  }
  for (const Row& tileset : assembly.tilesets)
    manifest.tilesets[tileset.name] = tileset_entry(tileset, scale.art.maps(), manifest.scale, rule.atlas.extrude);
  return manifest;
}

void add_lists(Manifest& manifest, const ScalePlan& scale, size_t format) {
  const Assembly& assembly = scale.art.assembly();
  const bool is_lossy = scale.art.rule().atlas.formats[format].is_lossy();
  const auto add_sprites = [&] {
    manifest.sprites.reserve(assembly.sprites.size());
    for (size_t i = 0; i < assembly.sprites.size(); ++i) {
      const Sprite& sprite = scale.sprites()[i];
      const Place& place = scale.table.layout.places[i];
      if (place.page >= 0) manifest.pages[static_cast<size_t>(place.page)].folder = sprite.section;
      manifest.sprites.push_back({sprite.name, place, sprite.stored, sprite.facts.size,
                                  settings_at(assembly.sprites[i], manifest.scale),
                                  is_lossy ? scale.fingerprint(i) : 0});
    }
  };
  const auto add_animations = [&] {
    manifest.animations = assembly.animations;
    if (manifest.scale == 1) return;
    for (auto& [name, frames] : manifest.animations) {
      for (Frame& frame : frames) {
        frame.dx = scaled_length(frame.dx, manifest.scale);
        frame.dy = scaled_length(frame.dy, manifest.scale);
      }
    }
  };
  in_parallel({add_sprites, add_animations});
}

Digest lists_key(const ScalePlan& scale) {
  const bool is_lossy = scale.art.rule().atlas.formats.front().is_lossy();
  std::vector<Point> offsets(scale.sprites().size());
  std::vector<uint64_t> fingerprints(is_lossy ? offsets.size() : 0);
  std::ranges::transform(scale.sprites(), offsets.begin(), [](const Sprite& sprite) { return sprite.stored.corner(); });
  parallel_for(fingerprints.size(), [&](size_t i) { fingerprints[i] = scale.fingerprint(i); });
  // The layout's key covers the rule, the assembly and the stored sizes.
  return hash_of(scale.table.layout_key, hash_bytes(bytes_of(std::span(offsets))),
                 hash_bytes(bytes_of(std::span(fingerprints))));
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
  AtlasSummary summary{.sprites = plan.table.assembly.sprites.size(), .loose_files = plan.table.assembly.images.size()};
  for (const ScaleTable& scale : plan.table.scales) summary.pages += scale.layout.pages.size();
  return summary;
}

}  // namespace spritebake
