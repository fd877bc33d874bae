#include "bake/table.hpp"

#include <atomic>

#include "base/parallel.hpp"
#include "base/stored.hpp"

namespace spritebake {
namespace {

// A table is stored in parts. The units and the assembly come first.
// Each scale then has three parts: its columns, and its manifest's sprite list and animation list.
constexpr size_t shared_parts = 2;
constexpr size_t parts_of_scale = 3;

Digest part_key(size_t part) { return hash_of("table", part); }

void put_unit(ByteWriter& out, const Unit& unit) {
  put_all<uint32_t>(out.put(unit.address, unit.summary), unit.inputs);
}

Unit get_unit(ByteReader& in) { return {std::string(in.text()), std::string(in.text()), get_all<uint32_t>(in)}; }

std::string encode_units(const UnitTable& table) {
  constexpr size_t ample_per_unit = 512;
  ByteWriter out;
  out.reserve(ample_per_unit * table.units.size());
  put_unit(out.put(table.rule, table.surroundings, table.units.size()), table.survey);
  for (const Unit& unit : table.units) put_unit(out, unit);
  return out.take();
}

UnitTable decode_units(std::string_view bytes) {
  ByteReader in(bytes);
  UnitTable table{.rule = in.get<Digest>(), .surroundings = in.get<Digest>()};
  table.units.reserve(in.get<size_t>());
  table.survey = get_unit(in);
  while (!in.done()) table.units.push_back(get_unit(in));
  return table;
}

void put_column(ByteWriter& out, const Column& column) {
  put_all<Digest>(out, column.keys);
  for (const Sprite& sprite : column.sprites)
    out.put(sprite.facts, sprite.stored, sprite.may_turn, sprite.maps, encode_shape(sprite.shape));
}

/// Leaves the sprites' names and sections empty. `name_column` fills them in.
Column get_column(ByteReader& in) {
  Column column{get_all<Digest>(in)};
  column.sprites.reserve(column.keys.size());
  while (column.sprites.size() < column.keys.size())
    column.sprites.push_back(
        {{}, in.get<PatchFacts>(), in.get<Rect>(), in.get<bool>(), in.get<Digest>(), {}, decode_shape(in.text())});
  return column;
}

void name_column(Column& column, std::span<const Row> rows) {
  parallel_for(rows.size(), [&](size_t i) {
    column.sprites[i].name = rows[i].name;
    column.sprites[i].section = rows[i].section;
  });
}

void put_layout(ByteWriter& out, const Layout& layout) {
  put_all<Layout::Page>(out, layout.pages);
  put_all<size_t>(out, layout.distinct);
  out.put(layout.places.size());
  for (const Place& place : layout.places) out.put(place.page, place.at, place.rotated);
}

Layout get_layout(ByteReader& in) {
  Layout layout{.pages = get_all<Layout::Page>(in), .distinct = get_all<size_t>(in)};
  layout.places.resize(in.get<size_t>());
  for (Place& place : layout.places) place = {in.get<int>(), in.get<Point>(), in.get<bool>()};
  return layout;
}

std::string encode_scale(const ScaleTable& scale) {
  constexpr size_t ample_per_sprite = 256;
  ByteWriter out;
  out.reserve(ample_per_sprite * scale.sprites.keys.size());
  put_layout(out.put(scale.pins_key, stored_pins(scale.pins), scale.layout_key, scale.lists_key), scale.layout);
  put_column(out, scale.sprites);
  put_column(out, scale.images);
  for (const Column& map : scale.maps) put_column(out, map);
  return out.take();
}

void decode_scale(std::string_view bytes, ScaleTable& scale) {
  ByteReader in(bytes);
  scale.pins_key = in.get<Digest>();
  scale.pins = load_pins(in.text());
  scale.layout_key = in.get<Digest>();
  scale.lists_key = in.get<Digest>();
  scale.layout = get_layout(in);
  scale.sprites = get_column(in);
  scale.images = get_column(in);
  while (!in.done()) scale.maps.push_back(get_column(in));
}

}  // namespace

std::vector<Digest> save_table(Cache& cache, const Table& table) {
  if (!cache.is_writable()) return {};
  std::vector<Digest> digests(shared_parts + parts_of_scale * table.scales.size());
  parallel_for(digests.size(), [&](size_t part) {
    const auto put = [&](std::string_view bytes) { digests[part] = cache.put_large(part_key(part), bytes); };
    if (part < shared_parts) return put(part == 0 ? encode_units(table.units) : encode_assembly(table.assembly));
    const ScaleTable& scale = table.scales[(part - shared_parts) / parts_of_scale];
    const size_t index = (part - shared_parts) % parts_of_scale;
    if (index == 0) return put(encode_scale(scale));
    put(index == 1 ? scale.lists.sprites : scale.lists.animations);
  });
  return digests;
}

Table load_table(Cache& cache, std::span<const Digest> parts) {
  if (parts.empty()) return {};
  Table table{.scales = std::vector<ScaleTable>((parts.size() - shared_parts) / parts_of_scale)};
  std::atomic<bool> is_whole = true;
  parallel_for(parts.size(), [&](size_t part) {
    std::optional<std::string> bytes = cache.large(part_key(part), parts[part]);
    if (!bytes) {
      is_whole = false;
    } else if (part == 0) {
      table.units = decode_units(*bytes);
    } else if (part == 1) {
      table.assembly = decode_assembly(*bytes);
    } else {
      ScaleTable& scale = table.scales[(part - shared_parts) / parts_of_scale];
      const size_t index = (part - shared_parts) % parts_of_scale;
      if (index == 0) return decode_scale(*bytes, scale);
      (index == 1 ? scale.lists.sprites : scale.lists.animations) = std::move(*bytes);
    }
  });
  if (!is_whole) return {};
  for (ScaleTable& scale : table.scales) {
    name_column(scale.sprites, table.assembly.sprites);
    for (Column& map : scale.maps) name_column(map, table.assembly.sprites);
    name_column(scale.images, table.assembly.images);
  }
  return table;
}

}  // namespace spritebake
