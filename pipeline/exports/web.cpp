// The exports based on TexturePacker's JSON formats: PixiJS, Phaser, and the generic json-hash and json-array.
#include <algorithm>
#include <memory>

#include "base/path.hpp"
#include "exports/bmfont.hpp"
#include "exports/exporter.hpp"
#include "exports/json_frames.hpp"
#include "exports/regions.hpp"

namespace spritebake {
namespace {

/// Writes all of a frame's members except the name and the nine-slice borders, which differ between engines.
void write_frame_members(JsonWriter& json, const Manifest::Entry& region, const char* pivot_key = "anchor") {
  if (const std::optional<Pivot> pivot = region.own_settings().pivot)
    json.key(pivot_key).object().member("x", pivot->x).member("y", pivot->y).end();
  write_frame_place(json, region);
  write_marks(json, region.own_settings().marks);
}

/// Throws an Error if `engine` reserves `name`. `noun` is "sprite" or "animation", for the message.
void refuse_reserved_name(std::string_view engine, std::string_view noun, std::string_view name,
                          const Words& reserved) {
  if (std::ranges::find(reserved, name) == reserved.end()) return;
  throw Error(
      {}, fmt::format("{} cannot load the {} {}, since it keeps that name for itself", engine, noun, in_quotes(name)),
      fmt::format("rename the {}", noun));
}

/// Writes the "meta" object and leaves it open. `usual` is the name of the first sheet if the rule gives none.
void write_meta(JsonWriter& json, const ExportRequest& request, const std::string& usual, size_t page) {
  const Manifest& manifest = request.manifest;
  const Json* app = request.option("app");
  json.key("meta").object(JsonWriter::lines).member("app", app != nullptr ? app->string() : "spritebake");
  json.member("format", "RGBA8888")
      .member("image", manifest.pages[page].file)
      .member("scale", fmt::format("{}", manifest.scale));
  write_size(json.key("size"), manifest.pages[page].size);
  // Only the first sheet links to the others. The loader works out the links back by itself, and listing them all would
  // grow with the square of the page count.
  if (page > 0 || manifest.pages.size() == 1) return;
  json.key("related_multi_packs").array();
  for (size_t other = 1; other < manifest.pages.size(); ++other) json.value(request.file_of_page(usual, other));
}

// PixiJS gets a JSON hash file for each page. The first file links to the others, and lists every animation.
// The loader builds an animation only from frames in the same sheet, so each animation is also listed in the sheet that
// holds its frames.

void write_pixi_frames(JsonWriter& json, std::span<const Manifest::Entry> regions, double scale) {
  json.key("frames").object(JsonWriter::lines).keep_order();
  for (const Manifest::Entry& region : regions) {
    write_frame_members(json.key(region.name).object(), region);
    if (const std::optional<Borders> borders = region.own_settings().borders) {
      // The loader divides every other length by the sheet's scale, but not the borders, so they are divided here.
      json.key("borders").object().member("bottom", borders->bottom / scale).member("left", borders->left / scale);
      json.member("right", borders->right / scale).member("top", borders->top / scale).end();
    }
    json.end();
  }
  json.end();
}

/// PixiJS's "animations" lists only frame names, so the frame times go in a separate "durations" object.
void write_pixi_animations(JsonWriter& json, const Animations& animations) {
  const auto write_lists = [&](std::string_view key, auto field) {
    json.key(key).object(JsonWriter::lines);
    for (const auto& [name, frames] : animations) {
      json.key(name).array();
      for (const Frame& frame : frames) json.value(frame.*field);
      json.end();
    }
    json.end();
  };
  write_lists("animations", &Frame::sprite);
  write_lists("durations", &Frame::ms);
}

std::string pixi_sheet(const ExportRequest& request, const PagedRegions& regions, size_t page) {
  const Manifest& manifest = request.manifest;
  JsonWriter json;
  json.object(JsonWriter::lines);
  Animations own;
  for (const std::string& name : regions.animations_on[page]) own.emplace(name, regions.animations.at(name));
  if (page == 0 || !own.empty()) write_pixi_animations(json, page == 0 ? regions.animations : own);
  if (page == 0 && !manifest.repeats.empty()) {
    json.key("repeats").object(JsonWriter::lines);
    for (const auto& [name, count] : manifest.repeats) json.member(name, count);
    json.end();
  }
  std::vector<Manifest::Entry> frames = regions.pages[page];
  std::ranges::copy(regions.blank_copies[page], std::back_inserter(frames));
  write_pixi_frames(json, frames, manifest.scale);
  write_meta(json, request, "pixi.json", page);
  return json.take_file();
}

// Phaser has one multi-atlas, and a file of animations for its animation loader.

void write_centre(JsonWriter& json, const Manifest::Entry& region) {
  if (const std::optional<Borders> borders = region.own_settings().borders) {
    const Size middle{region.size.w - borders->left - borders->right, region.size.h - borders->top - borders->bottom};
    write_rect(json.key("scale9Borders"), rect_of(middle, {borders->left, borders->top}));
  }
}

void write_phaser_frame(JsonWriter& json, const Manifest::Entry& region) {
  write_frame_members(json.object().member("filename", region.name), region);
  write_centre(json, region);
  json.end();
}

std::string phaser_textures(const Manifest& manifest, const PagedRegions& regions) {
  JsonWriter json;
  json.object(JsonWriter::lines).key("textures").array(JsonWriter::lines);
  for (size_t page = 0; page < manifest.pages.size(); ++page) {
    json.object(JsonWriter::lines).member("format", "RGBA8888").key("frames").array(JsonWriter::lines);
    for (const Manifest::Entry& region : regions.pages[page]) write_phaser_frame(json, region);
    json.end().member("image", manifest.pages[page].file).member("scale", manifest.scale);
    if (const auto& maps = manifest.pages[page].maps; maps.contains("normal"))
      json.member("normalMap", maps.at("normal"));
    write_size(json.key("size"), manifest.pages[page].size);
    json.end();
  }
  return json.take_file();
}

std::string phaser_animations(const std::string& atlas, const Animations& animations, const Repeats& repeats) {
  JsonWriter json;
  json.object(JsonWriter::lines).key("anims").array(JsonWriter::lines);
  for (const auto& [name, frames] : animations) {
    int64_t total_ms = 0;
    for (const Frame& frame : frames) total_ms += frame.ms;
    json.object().member("defaultTextureKey", atlas).member("duration", total_ms).key("frames").array();
    for (const Frame& frame : frames) json.object().member("duration", frame.ms).member("frame", frame.sprite).end();
    // The key includes the atlas's name, because all of a game's atlases share one set of animations.
    json.end().member("key", fmt::format("{}/{}", atlas, name));
    // Phaser counts the plays after the first, and -1 is for ever.
    json.member("repeat", repeat_of(repeats, name) - 1).end();
  }
  return json.take_file();
}

// The generic formats have a file for each page. Some loaders depend on the order of the frames.

void write_frame_mesh(JsonWriter& json, const Manifest& manifest, const Manifest::Entry& sprite) {
  const Mesh& mesh = *sprite.mesh;
  json.key("triangles").array();
  for (size_t i = 0; i < mesh.triangles.size(); i += 3) json.list(std::span(mesh.triangles).subspan(i, 3));
  json.end().key("vertices").array();
  for (const Point vertex : mesh.vertices) json.list({sprite.box.x + vertex.x, sprite.box.y + vertex.y});
  json.end().key("verticesUV").array();
  for (const Point vertex : mesh.vertices) {
    const Point at = manifest.on_page(sprite, vertex);
    json.list({at.x, at.y});
  }
  json.end();
}

std::string generic_sheet(const ExportRequest& request, const PageSheet& sheet, size_t page, bool is_hash) {
  JsonWriter json;
  json.object(JsonWriter::lines).key("animations").object(JsonWriter::lines);
  for (const auto* animation : sheet.animations) {
    const auto& [name, frames] = *animation;
    json.key(name).array();
    for (const Frame& frame : frames) json.value(frame.sprite);
    json.end();
  }
  json.end().key("frames");
  is_hash ? json.object(JsonWriter::lines).keep_order() : json.array(JsonWriter::lines);
  for (const Manifest::Entry* sprite : sheet.sprites) {
    is_hash ? json.key(sprite->name).object() : json.object().member("filename", sprite->name);
    write_frame_members(json, *sprite, "pivot");
    write_centre(json, *sprite);
    if (sprite->mesh) write_frame_mesh(json, request.manifest, *sprite);
    json.end();
  }
  write_meta(json.end(), request, request.atlas + ".json", page);
  return json.take_file();
}

std::vector<ExportedFile> plan_generic(const ExportRequest& request, bool is_hash) {
  if (const Json* app = request.option("app")) app->string();  // throws now if it is not a string
  std::vector<PageSheet> sheets = page_sheets(request.manifest);
  std::vector<ExportedFile> files;
  for (size_t page = 0; page < sheets.size(); ++page) {
    files.push_back({request.file_of_page(request.atlas + ".json", page),
                     [=, sheet = std::move(sheets[page])] { return generic_sheet(request, sheet, page, is_hash); }});
  }
  return files;
}

}  // namespace

std::vector<ExportedFile> plan_pixi(const ExportRequest& request) {
  const Manifest& manifest = request.manifest;

  // The loader keeps textures and animations in plain objects, where this key sets the prototype.
  const Words reserved = {"__proto__"};
  for (const auto& [name, frames] : manifest.animations) refuse_reserved_name("PixiJS", "animation", name, reserved);
  for (const Manifest::Entry& sprite : manifest.sprites)
    refuse_reserved_name("PixiJS", "sprite", sprite.name, reserved);

  const auto regions = std::make_shared<const PagedRegions>(paged_regions(manifest));
  std::vector<ExportedFile> files;
  for (size_t page = 0; page < manifest.pages.size(); ++page) {
    files.push_back({request.file_of_page("pixi.json", page),
                     [request, regions, page] { return pixi_sheet(request, *regions, page); }});
  }
  return files;
}

std::vector<ExportedFile> plan_phaser(const ExportRequest& request) {
  const Manifest& manifest = request.manifest;

  // A texture's frames are the keys of a plain object, on which Phaser calls hasOwnProperty. __BASE is the whole page.
  const Words reserved = {"__BASE", "__proto__", "hasOwnProperty"};
  for (const Manifest::Entry& sprite : manifest.sprites)
    refuse_reserved_name("Phaser", "sprite", sprite.name, reserved);

  const auto regions = std::make_shared<const PagedRegions>(paged_regions(manifest));
  const std::string file = request.main_file("phaser.json");
  std::vector<ExportedFile> files = {{file, [&manifest, regions] { return phaser_textures(manifest, *regions); }}};
  if (request.names_format) return files;
  std::ranges::move(plan_font_files(manifest, request.suffix, FontForm::xml), std::back_inserter(files));
  std::string_view stem = without_extension(file);
  const std::string_view suffix = stem.ends_with(request.suffix) ? request.suffix : "";
  stem.remove_suffix(suffix.size());
  files.push_back({fmt::format("{}-animations{}.json", stem, suffix), [request, regions] {
                     return phaser_animations(request.atlas, regions->animations, request.manifest.repeats);
                   }});
  return files;
}

std::vector<ExportedFile> plan_json_hash(const ExportRequest& request) { return plan_generic(request, true); }

std::vector<ExportedFile> plan_json_array(const ExportRequest& request) { return plan_generic(request, false); }

}  // namespace spritebake
