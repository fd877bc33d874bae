#include "bake/tilesets.hpp"

#include <algorithm>


namespace spritebake {
namespace {

/// `map` is null for the tiles themselves.
Recipe tileset_image(const TilesetArt& tileset, const MapKind* map, size_t map_index, int extrude) {
  std::vector<std::vector<Recipe>> rows;
  for (size_t i = 0; i < tileset.cells.size(); ++i) {
    const NamedRecipe& cell = tileset.cells[i];
    if (i % static_cast<size_t>(tileset.columns) == 0) rows.emplace_back();
    rows.back().push_back(extruded(map != nullptr ? cell.map_or_fill(map_index, map->fill) : cell.recipe, extrude));
  }
  try {
    return exact(arranged(rows));
  } catch (const Error& error) {
    throw Error({tileset.cells.front().origin}, error.diagnostic().message, R"(split the tileset, or lower "extrude")");
  }
}

}  // namespace

void set_tileset_images(Description& description, int extrude) {
  std::erase_if(description.loose_images, [](const NamedRecipe& image) { return image.is_tileset; });
  for (const TilesetArt& tileset : description.tilesets) {
    const Manifest::Tileset entry = tileset_entry(tileset, description.maps, extrude);
    const auto add = [&](const std::string& file, const MapKind* map, size_t index) {
      description.loose_images.push_back({.name = file, .recipe = tileset_image(tileset, map, index, extrude),
                                          .origin = tileset.cells.front().origin, .is_tileset = true});
    };
    add(entry.file, nullptr, 0);
    for (size_t i = 0; i < description.maps.size(); ++i) add(entry.maps.at(description.maps[i].name), &description.maps[i], i);
  }
}

Manifest::Tileset tileset_entry(const TilesetArt& tileset, std::span<const MapKind> maps, int extrude) {
  const Size count{tileset.columns, static_cast<int>(tileset.cells.size()) / tileset.columns};
  Manifest::Tileset entry{tileset.name + ".png", tileset.cells.front().recipe->size, count, extrude};
  for (const MapKind& map : maps) entry.maps[map.name] = fmt::format("{}.{}.png", tileset.name, map.name);
  return entry;
}

}  // namespace spritebake
