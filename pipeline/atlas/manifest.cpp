#include "atlas/manifest.hpp"

#include <algorithm>
#include <climits>

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/path.hpp"
#include "image/edges.hpp"

namespace spritebake {
namespace {

void write_margins(JsonWriter& json, std::string_view key, const std::optional<Borders>& margins) {
  if (margins) json.key(key).list({margins->left, margins->top, margins->right, margins->bottom});
}

void write_entry(JsonWriter& json, const Manifest::Entry& sprite) {
  const SpriteSettings& settings = sprite.own_settings();
  const Place& place = sprite.place;
  const Rect box = sprite.is_blank() ? Rect{} : sprite.box;
  json.key(sprite.name).object();
  write_margins(json, "borders", settings.borders);
  write_marks(json, settings.marks);
  write_margins(json, "content", settings.content);
  if (sprite.fingerprint != 0) json.member("digest", fmt::format("{:016x}", sprite.fingerprint));
  json.member("h", box.h);
  if (sprite.mesh) {
    json.key("mesh").object().key("triangles").list(sprite.mesh->triangles).key("vertices").array();
    for (const Point vertex : sprite.mesh->vertices) json.value(box.x + vertex.x).value(box.y + vertex.y);
    json.end().end();
  }
  json.key("offset").list({box.x, box.y});
  if (!sprite.is_blank()) json.member("page", place.page);
  if (const auto& given = settings.pivot) json.key("pivot").array().value(given->x).value(given->y).end();
  if (place.rotated) json.member("rotated", true);
  json.key("size").list({sprite.size.w, sprite.size.h}).member("w", box.w);
  if (!sprite.is_blank()) json.member("x", place.at.x).member("y", place.at.y);
  json.end();
}

void write_files(JsonWriter& json, std::string_view key, const std::map<std::string, std::string>& files) {
  if (files.empty()) return;
  json.key(key).object();
  for (const auto& [name, file] : files) json.member(name, file);
  json.end();
}

void write_page(JsonWriter& json, const Manifest::Page& page) {
  json.object().member("file", page.file).member("h", page.size.h).member("w", page.size.w);
  write_files(json, "maps", page.maps);
  write_files(json, "alternatives", page.alternatives);
  if (!page.alternative_maps.empty()) {
    json.key("alternative_maps").object();
    for (const auto& [format, maps] : page.alternative_maps) write_files(json, format, maps);
    json.end();
  }
  json.end();
}

void write_tilesets(JsonWriter& json, const std::map<std::string, Manifest::Tileset>& tilesets) {
  if (tilesets.empty()) return;
  json.key("tilesets").object(JsonWriter::lines);
  for (const auto& [name, tileset] : tilesets) {
    json.key(name).object().key("cell").list({tileset.cell.w, tileset.cell.h}).member("file", tileset.file);
    json.member("columns", tileset.count.w).member("rows", tileset.count.h);
    write_files(json.member("margin", tileset.margin).member("spacing", 2 * tileset.margin), "maps", tileset.maps);
    json.end();
  }
  json.end();
}

void write_fonts(JsonWriter& json, const std::map<std::string, Manifest::PlacedFont>& fonts) {
  if (fonts.empty()) return;
  json.key("fonts").object(JsonWriter::lines);
  for (const auto& [name, font] : fonts) {
    const FontMetrics& metrics = font.metrics;
    json.key(name)
        .object(JsonWriter::lines)
        .member("base", metrics.base)
        .key("glyphs")
        .object(JsonWriter::lines)
        .keep_order();
    for (size_t i = 0; i < metrics.glyphs.size(); ++i) {
      const auto& [character, box, advance] = metrics.glyphs[i];
      json.key(to_utf8({&character, 1}))
          .object()
          .member("advance", advance)
          .member("h", box.h)
          .key("offset")
          .list({box.x, box.y});
      if (const Place& place = font.places[i]; place.page >= 0)
        json.member("page", place.page).member("x", place.at.x).member("y", place.at.y);
      json.member("w", box.w).end();
    }
    json.end().key("kerning").object(JsonWriter::lines).keep_order();
    for (size_t i = 0; i < metrics.kerning.size(); ++i) {
      const auto& [first, second, amount] = metrics.kerning[i];
      if (i == 0 || metrics.kerning[i - 1].first != first) json.key(to_utf8({&first, 1})).object().keep_order();
      json.member(to_utf8({&second, 1}), amount);
      if (i + 1 == metrics.kerning.size() || metrics.kerning[i + 1].first != first) json.end();
    }
    json.end().member("line_height", metrics.line_height).member("size", metrics.size);
    if (metrics.spread > 0) json.member("spread", metrics.spread);
    json.end();
  }
  json.end();
}

void write_variants(JsonWriter& json, const Manifest& manifest) {
  if (manifest.variants.empty()) return;
  json.key("variants").object(JsonWriter::lines);
  for (const auto& [name, variant] : manifest.variants) {
    json.key(name).object().member("lookup", manifest.variant_lookup).member("row", variant.row).key("swap").object();
    for (const ColorSwap& swap : variant.swaps) json.member(to_hex(swap.from), to_hex(swap.to));
    json.end().member("tint", to_hex(variant.tint)).end();
  }
  json.end();
}

void write_frames(JsonWriter& json, std::span<const Frame> frames) {
  json.array();
  for (const Frame& frame : frames) {
    json.object();
    if (frame.dx != 0) json.member("dx", frame.dx);
    if (frame.dy != 0) json.member("dy", frame.dy);
    json.member("ms", frame.ms).member("sprite", frame.sprite).end();
  }
  json.end();
}

}  // namespace

const SpriteSettings& Manifest::Entry::own_settings() const {
  static const SpriteSettings none;
  return settings ? *settings : none;
}

const Manifest::Entry* Manifest::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(sprites, name, {}, &Entry::name);
  return found != sprites.end() && found->name == name ? &*found : nullptr;
}

std::string Manifest::page_id(const Entry& sprite) const {
  if (sprite.is_blank()) return "";
  const std::string& file = pages[static_cast<size_t>(sprite.place.page)].file;
  const auto facts = files.find(file);
  const bool is_hashed = facts != files.end() && file.find(name_hash(facts->second.digest)) != std::string::npos;
  return is_hashed ? std::to_string(sprite.place.page) : file;
}

Patch Manifest::cut_out(const Image& page, const Entry& sprite) const {
  Image pixels = crop(page, intersect(sprite.place.covered(sprite.box.size()), rect_of(page.size())));
  if (sprite.place.rotated) pixels = anticlockwise ? turned_clockwise(pixels) : turned_anticlockwise(pixels);
  if (is_nested && sprite.mesh && pixels.size() == sprite.box.size()) {
    Image own(pixels.size());
    pixels_under(*sprite.mesh, pixels.size()).for_each_run([&](int y, int first, int end) {
      std::ranges::copy(pixels.run(first, y, end - first), own.run(first, y, end - first).begin());
    });
    pixels = std::move(own);
  }
  return {sprite.size, sprite.box.corner(), std::move(pixels)};
}

Point Manifest::on_page(const Entry& sprite, Point vertex) const {
  if (sprite.place.rotated)
    vertex = anticlockwise ? Point{vertex.y, sprite.box.w - vertex.x} : Point{sprite.box.h - vertex.y, vertex.x};
  return {sprite.place.at.x + vertex.x, sprite.place.at.y + vertex.y};
}

std::vector<std::string> Manifest::image_files() const {
  std::vector<std::string> images;
  const auto add = [&](const auto& image) {
    images.push_back(image.file);
    for (const auto& [map, file] : image.maps) images.push_back(file);
  };
  for (const Page& page : pages) {
    add(page);
    for (const auto& [format, file] : page.alternatives) images.push_back(file);
    for (const auto& [format, maps] : page.alternative_maps) {
      for (const auto& [map, file] : maps) images.push_back(file);
    }
  }
  for (const auto& [name, tileset] : tilesets) add(tileset);
  return images;
}

uint64_t fingerprint_of(const PatchFacts& sprite) { return hash_of(sprite).low; }

uint64_t fingerprint_of(uint64_t fingerprint, std::string_view map, const PatchFacts& pixels) {
  return hash_of(fingerprint, map, pixels).low;
}

std::string file_table_text(const FileTable& files) {
  JsonWriter json(1);
  json.object(JsonWriter::lines);
  for (const auto& [name, facts] : files)
    json.key(name).object().member("bytes", facts.bytes).member("xxh128", to_hex(facts.digest)).end();
  return json.take();
}

ManifestLists write_lists(const Manifest& manifest) {
  std::vector<const Animations::value_type*> animations;
  for (const auto& animation : manifest.animations) animations.push_back(&animation);
  return {JsonWriter::object_in_parallel(
              1, animations.size(),
              [&](JsonWriter& json, size_t i) { write_frames(json.key(animations[i]->first), animations[i]->second); }),
          JsonWriter::object_in_parallel(1, manifest.sprites.size(),
                                         [&](JsonWriter& json, size_t i) { write_entry(json, manifest.sprites[i]); })};
}

std::string write_manifest(const Manifest& manifest, const ManifestLists& lists) {
  // Members are written in key order, so that the writer need not move megabytes of text to sort them.
  constexpr size_t ample_per_file = 256;
  JsonWriter json;
  json.reserve(lists.animations.size() + lists.sprites.size() + ample_per_file * (manifest.files.size() + 16));
  json.object(JsonWriter::lines).key("animations").raw(lists.animations);
  if (manifest.extrude > 0) json.member("extrude", manifest.extrude);
  write_fonts(json.key("files").raw(file_table_text(manifest.files)), manifest.fonts);
  json.member("format", manifest_format);
  if (manifest.is_nested) json.member("nested", true);
  json.key("pages").array(JsonWriter::lines);
  for (const Manifest::Page& page : manifest.pages) write_page(json, page);
  json.end();
  if (const auto& formats = manifest.premultiplied_alternatives) json.key("premultiplied_alternatives").list(*formats);
  if (manifest.premultiply) json.member("premultiply", true);
  if (!manifest.repeats.empty()) {
    json.key("repeats").object(JsonWriter::lines);
    for (const auto& [name, count] : manifest.repeats) json.member(name, count);
    json.end();
  }
  if (manifest.anticlockwise) json.member("rotation", "anticlockwise");
  if (manifest.scale != 1) json.member("scale", manifest.scale);
  if (!manifest.scale_manifests.empty()) json.key("scale_manifests").list(manifest.scale_manifests);
  write_tilesets(json.key("sprites").raw(lists.sprites), manifest.tilesets);
  write_variants(json, manifest);
  if (!manifest.section.empty()) json.key(manifest.section_name).raw(manifest.section);
  return json.take_file();
}

namespace {

int read_length(const Json& value) { return value.integer(0, limits::image_side); }

Point read_pair(const Json& value) {
  if (value.items().size() != 2) value.fail(in_quotes(value.key()) + " must be a list of two numbers");
  return {read_length(value.items()[0]), read_length(value.items()[1])};
}

SharedSettings read_sprite_settings(const Json& line) {
  const auto numbers = [&](const char* key, size_t count) {
    const Json* list = line.find(key);
    if (list != nullptr && list->items().size() != count)
      list->fail(fmt::format("{} must be a list of {} numbers", in_quotes(key), count));
    return list != nullptr ? list->items() : std::span<const Json>();
  };
  SpriteSettings settings{.marks = read_marks(line, INT_MAX / 2)};
  if (const auto at = numbers("pivot", 2); !at.empty()) settings.pivot = Pivot{at[0].number(), at[1].number()};
  for (const auto& [key, margins] : {std::pair("borders", &settings.borders), {"content", &settings.content}}) {
    const auto sides = numbers(key, 4);
    if (!sides.empty())
      *margins = Borders{read_length(sides[0]), read_length(sides[1]), read_length(sides[2]), read_length(sides[3])};
  }
  return settings != SpriteSettings{} ? std::make_shared<const SpriteSettings>(settings) : nullptr;
}

SharedMesh read_mesh(const Json& object, const Rect& box) {
  const std::span<const Json> numbers = object.at("vertices").items();
  const std::span<const Json> indices = object.at("triangles").items();
  if (numbers.size() % 2 != 0 || numbers.size() / 2 > size_t{most_mesh_vertices} || indices.size() % 3 != 0)
    object.fail("a mesh has two numbers for each vertex, and three for each triangle");
  Mesh mesh;
  for (size_t i = 0; i < numbers.size(); i += 2) {
    mesh.vertices.push_back(
        {numbers[i].integer(box.x, box.right()) - box.x, numbers[i + 1].integer(box.y, box.bottom()) - box.y});
  }
  for (const Json& index : indices)
    mesh.triangles.push_back(static_cast<uint16_t>(index.integer(0, static_cast<int>(mesh.vertices.size()) - 1)));
  return std::make_shared<const Mesh>(std::move(mesh));
}

Manifest::Entry read_entry(const Json& line, std::span<const Manifest::Page> pages) {
  const Point size = read_pair(line.at("size"));
  Manifest::Entry sprite{
      .name = line.key(),
      .box = rect_of({read_length(line.at("w")), read_length(line.at("h"))}, read_pair(line.at("offset"))),
      .size = {size.x, size.y}};
  sprite.settings = read_sprite_settings(line);
  if (const Json* value = line.find("digest")) {
    const std::optional<Digest> digest = parse_digest(std::string(16, '0') + value->string());
    if (!digest) value->fail("a sprite's digest has 16 hexadecimal digits");
    sprite.fingerprint = digest->low;
  }
  if (sprite.box.empty()) return sprite;
  if (const Json* mesh = line.find("mesh")) sprite.mesh = read_mesh(*mesh, sprite.box);
  sprite.place = {line.at("page").integer(0, static_cast<int>(pages.size()) - 1),
                  {read_length(line.at("x")), read_length(line.at("y"))}};
  if (const Json* rotated = line.find("rotated")) sprite.place.rotated = rotated->boolean();
  const Rect stored = sprite.place.covered(sprite.box.size());
  if (intersect(stored, rect_of(pages[static_cast<size_t>(sprite.place.page)].size)) != stored) {
    line.fail("this sprite lies off its page");
  }
  return sprite;
}

const std::string& listed_file(const Json& file, const FileTable& files) {
  if (!files.contains(file.string())) file.fail(R"(this page is not listed under "files")");
  return file.string();
}

/// Reads an object that maps names to listed files. `object` is null if the manifest lacks that key.
std::map<std::string, std::string> read_files(const Json* object, const FileTable& files) {
  std::map<std::string, std::string> named;
  if (object == nullptr) return named;
  for (const Json& file : object->members()) named[file.key()] = listed_file(file, files);
  return named;
}

Manifest::Page read_page(const Json& line, const FileTable& files) {
  Manifest::Page page{listed_file(line.at("file"), files),
                      {read_length(line.at("w")), read_length(line.at("h"))},
                      read_files(line.find("maps"), files),
                      read_files(line.find("alternatives"), files)};
  if (const Json* formats = line.find("alternative_maps")) {
    for (const Json& maps : formats->members()) page.alternative_maps[maps.key()] = read_files(&maps, files);
  }
  return page;
}

Manifest::Tileset read_tileset(const Json& line, const FileTable& files) {
  const Point cell = read_pair(line.at("cell"));
  const Size count{read_length(line.at("columns")), read_length(line.at("rows"))};
  return {listed_file(line.at("file"), files),
          {cell.x, cell.y},
          count,
          read_length(line.at("margin")),
          read_files(line.find("maps"), files)};
}

Frame read_frame(const Json& frame) {
  const auto shift = [&](const char* key) {
    const Json* value = frame.find(key);
    return value == nullptr ? 0 : value->integer(-limits::image_side, limits::image_side);
  };
  return {frame.at("sprite").string(), frame.at("ms").integer(0, INT_MAX), shift("dx"), shift("dy")};
}

}  // namespace

Manifest read_manifest(const Json& root) {
  check_format(root, manifest_format);
  Manifest manifest{.files = read_file_table(root.at("files"))};
  if (const Json* value = root.find("premultiply")) manifest.premultiply = value->boolean();
  if (const Json* list = root.find("premultiplied_alternatives")) {
    std::vector<std::string>& formats = manifest.premultiplied_alternatives.emplace();
    for (const Json& format : list->items()) formats.push_back(format.string());
  }
  if (const Json* value = root.find("nested")) manifest.is_nested = value->boolean();
  if (const Json* value = root.find("extrude")) manifest.extrude = read_length(*value);
  if (const Json* value = root.find("scale")) manifest.scale = value->number();
  for (const Json& page : root.at("pages").items()) manifest.pages.push_back(read_page(page, manifest.files));
  if (const Json* value = root.find("rotation")) manifest.anticlockwise = value->string() == "anticlockwise";
  if (const Json* tilesets = root.find("tilesets")) {
    for (const Json& line : tilesets->members()) manifest.tilesets[line.key()] = read_tileset(line, manifest.files);
  }
  for (const Json& line : root.at("sprites").members()) manifest.sprites.push_back(read_entry(line, manifest.pages));
  std::sort(manifest.sprites.begin(), manifest.sprites.end(),
            [](const Manifest::Entry& a, const Manifest::Entry& b) { return a.name < b.name; });
  if (const Json* repeats = root.find("repeats")) {
    for (const Json& count : repeats->members()) manifest.repeats[count.key()] = count.integer(1, limits::repeat);
  }
  for (const Json& animation : root.at("animations").members()) {
    std::vector<Frame>& frames = manifest.animations[animation.key()];
    for (const Json& frame : animation.items()) frames.push_back(read_frame(frame));
  }
  return manifest;
}

Digest read_digest(const Json& value) {
  const std::optional<Digest> digest = parse_digest(value.string());
  if (!digest) value.fail("a digest has 32 hexadecimal digits");
  return *digest;
}

FileTable read_file_table(const Json& files) {
  constexpr double largest_exact = 1ULL << 53;
  FileTable table;
  for (const Json& file : files.members()) {
    if (!is_contained_name(file.key())) {
      throw Error(file.key_position(), fmt::format("{} is no path inside the atlas's folder", in_quotes(file.key())));
    }
    table[file.key()] = {static_cast<uint64_t>(file.at("bytes").number(0, largest_exact)),
                         read_digest(file.at("xxh128"))};
  }
  return table;
}

void check_format(const Json& root, int newest) {
  const Json& format = root.at("format");
  if (const int version = format.integer(1, INT_MAX); version > newest) {
    format.fail(
        fmt::format("this file has format {}, from a newer spritebake; this one reads up to {}", version, newest),
        "upgrade spritebake");
  }
}

}  // namespace spritebake
