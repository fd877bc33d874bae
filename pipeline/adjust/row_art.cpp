#include "adjust/row_art.hpp"

#include <algorithm>

namespace spritebake {
namespace {

/// `map` is null for the tiles themselves.
Recipe tileset_image(const TilesetArt& tileset, const Manifest::Tileset& grid, const MapKind* map, size_t map_index) {
  const Size step{grid.cell.w + 2 * grid.margin, grid.cell.h + 2 * grid.margin};
  try {
    check_image_size(int64_t{step.w} * grid.count.w, int64_t{step.h} * grid.count.h);
  } catch (const Error& error) {
    throw Error({tileset.cells.front().origin}, error.diagnostic().message, R"(split the tileset, or lower "extrude")");
  }
  std::vector<Layer> layers;
  for (const NamedRecipe& cell : tileset.cells) {
    const auto index = static_cast<int>(layers.size());
    layers.push_back(
        {.recipe = map != nullptr ? cell.map_or_fill(map_index, map->fill) : cell.recipe,
         .at = {grid.margin + index % grid.count.w * step.w, grid.margin + index / grid.count.w * step.h}});
  }
  return exact(mosaic({step.w * grid.count.w, step.h * grid.count.h}, std::move(layers), grid.margin));
}

}  // namespace

void set_tileset_images(Description& description, int extrude) {
  std::erase_if(description.loose_images, [](const NamedRecipe& image) { return image.is_tileset; });
  for (const TilesetArt& tileset : description.tilesets) {
    const Manifest::Tileset entry = tileset_entry(tileset, description.maps, extrude);
    const auto add = [&](const std::string& file, const MapKind* map, size_t index) {
      description.loose_images.push_back({.name = file,
                                          .recipe = tileset_image(tileset, entry, map, index),
                                          .origin = tileset.cells.front().origin,
                                          .is_tileset = true});
    };
    add(entry.file, nullptr, 0);
    for (size_t i = 0; i < description.maps.size(); ++i)
      add(entry.maps.at(description.maps[i].name), &description.maps[i], i);
  }
}

Manifest::Tileset tileset_entry(const TilesetArt& tileset, std::span<const MapKind> maps, int extrude) {
  const Size count{tileset.columns, static_cast<int>(tileset.cells.size()) / tileset.columns};
  Manifest::Tileset entry{tileset.name + ".png", tileset.cells.front().recipe->size, count, extrude};
  for (const MapKind& map : maps) entry.maps[map.name] = fmt::format("{}.{}.png", tileset.name, map.name);
  return entry;
}

}  // namespace spritebake
