// The files that TexturePacker's plug-ins read: a .tpsheet for Godot, another for Unity, and Defold's .tpinfo.
#include <map>

#include "base/path.hpp"
#include "exports/escapes.hpp"
#include "exports/exporter.hpp"
#include "exports/json_frames.hpp"
#include "exports/regions.hpp"

namespace spritebake {
namespace {

/// Throws an Error if two sprites would get the same name. `spelling` converts a name the way that `reader` does.
void refuse_alike_names(const Manifest& manifest, std::string_view reader, std::string (*spelling)(std::string_view)) {
  std::map<std::string, std::string_view> owners;
  for (const Manifest::Entry& sprite : manifest.sprites) {
    const auto [first, is_new] = owners.emplace(spelling(sprite.name), sprite.name);
    if (is_new) continue;
    throw Error({},
                fmt::format("{} would name both {} and {} {}", reader, in_quotes(first->second), in_quotes(sprite.name),
                            in_quotes(first->first)),
                "rename one of them");
  }
}

/// Godot takes an empty region for the whole page, so blank sprites are left out.
std::string godot_tpsheet(const Manifest& manifest) {
  const std::vector<Listing> listings = listings_by_page(manifest);
  JsonWriter json;
  json.object(JsonWriter::lines).key("meta").object().member("app", "spritebake").member("version", "1.0").end();
  json.key("textures").array(JsonWriter::lines);
  for (size_t i = 0; i < listings.size(); ++i) {
    const Manifest::Page& page = manifest.pages[i];
    write_size(json.object(JsonWriter::lines).member("image", page.file).key("size"), page.size);
    if (page.maps.contains("normal")) json.member("normalMap", page.maps.at("normal"));
    json.key("sprites").array(JsonWriter::lines);
    for (const Manifest::Entry* sprite : listings[i]) {
      if (sprite->is_blank()) continue;
      const Rect& box = sprite->box;
      write_rect(json.object().member("filename", sprite->name).key("region"), rect_of(box.size(), sprite->place.at));
      write_rect(json.key("margin"), {box.x, box.y, sprite->size.w - box.w, sprite->size.h - box.h});
      json.end();
    }
    json.end().end();
  }
  return json.take_file();
}

/// Spells a sprite's name for Unity's .tpsheet. Some characters are percent-encoded, because semicolons separate a
/// line's fields and its first character may mark a comment or a setting. A slash becomes a hyphen.
std::string unity_sheet_name(std::string_view name) {
  std::string text;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_mark = byte < ' ' || std::string_view("%#:;").find(c) != std::string_view::npos;
    text += is_mark ? fmt::format("%{:02X}", byte) : std::string(1, c == '/' ? '-' : c);
  }
  return text;
}

/// Unity has no notion of trimming, so each pivot is given relative to the trimmed box. The y axis points up.
std::string unity_tpsheet(const Manifest::Page& page, const Listing& sprites) {
  std::string text = fmt::format(":format=40300\n:texture={}\n:size={}\n:pivotpoints=enabled\n:borders=enabled\n",
                                 page.file, to_string(page.size));
  if (page.maps.contains("normal")) text += fmt::format(":normalmap={}\n", page.maps.at("normal"));
  text += '\n';
  for (const Manifest::Entry* sprite : sprites) {
    if (sprite->is_blank()) continue;
    const Borders sides = sprite->own_settings().borders.value_or(Borders{});
    const Pivot pivot = unity_pivot(*sprite);
    const Rect& box = sprite->box;
    text += fmt::format("{};{};{};{};{}; {};{}; {};{};{};{}", unity_sheet_name(sprite->name), sprite->place.at.x,
                        page.size.h - sprite->place.at.y - box.h, box.w, box.h, pivot.x, pivot.y, sides.left,
                        sides.right, sides.top, sides.bottom);
    if (const SharedMesh& mesh = sprite->mesh) {
      text += fmt::format("; {}", mesh->vertices.size());
      for (const Point vertex : mesh->vertices) text += fmt::format(";{};{}", vertex.x, box.h - vertex.y);
      text += fmt::format("; {};{}", mesh->triangles.size() / 3, indices_text(*mesh, ";"));
    }
    text += '\n';
  }
  return text;
}

std::string defold_sprite(const Manifest::Entry& sprite) {
  const auto rect = [](const Rect& area) {
    return fmt::format("{{ x: {} y: {} width: {} height: {} }}", area.x, area.y, area.w, area.h);
  };
  const Rect box = sprite.is_blank() ? Rect{} : sprite.box;
  std::string text = fmt::format(
      "  sprites {{\n    name: \"{}\"\n    trimmed: {}\n    rotated: {}\n    is_solid: false\n"
      "    untrimmed_size {{ width: {} height: {} }}\n    corner_offset {{ x: {} y: {} }}\n    source_rect {}\n    "
      "frame_rect {}\n",
      c_escaped(sprite.name), box != rect_of(sprite.size), sprite.place.rotated, sprite.size.w, sprite.size.h, box.x,
      box.y, rect(box), rect(sprite.place.covered(box.size())));
  if (const std::optional<Pivot> pivot = sprite.own_settings().pivot)
    text += fmt::format("    pivot {{ x: {} y: {} }}\n", pivot->x * sprite.size.w, pivot->y * sprite.size.h);
  const Mesh mesh = sprite.mesh ? *sprite.mesh : box_mesh(box.size());
  for (const Point vertex : mesh.vertices)
    text += fmt::format("    vertices {{ x: {} y: {} }}\n", box.x + vertex.x, box.y + vertex.y);
  return text + fmt::format("    indices: [{}]\n  }}\n", indices_text(mesh, ", "));
}

std::string defold_info(const Manifest& manifest) {
  const std::vector<Listing> listings = listings_by_page(manifest);
  std::string text = "version: \"2.0\"\ndescription: \"Written by spritebake\"\n";
  for (size_t i = 0; i < listings.size(); ++i) {
    const Manifest::Page& page = manifest.pages[i];
    text += fmt::format("pages {{\n  name: \"{}\"\n  size {{ width: {} height: {} }}\n", c_escaped(page.file),
                        page.size.w, page.size.h);
    for (const Manifest::Entry* sprite : listings[i]) text += defold_sprite(*sprite);
    text += "}\n";
  }
  return text;
}

}  // namespace

std::vector<ExportedFile> plan_tpsheet(const ExportRequest& request) {
  const Manifest& manifest = request.manifest;
  const Json* engine = request.option("engine");
  if (engine == nullptr || engine->choice({"godot", "unity"}) == 0) {
    if (manifest.is_nested) {
      const Diagnostic mismatch = nesting_mismatch("Godot's plug-in");
      throw Error({}, mismatch.message, mismatch.note);
    }
    refuse_alike_names(manifest, "Godot's plug-in",
                       [](std::string_view name) { return std::string(without_extension(name)); });
    return {{request.main_file(request.atlas + ".tpsheet"), [&manifest] { return godot_tpsheet(manifest); }}};
  }
  refuse_alike_names(manifest, "Unity's importer", unity_sheet_name);
  std::vector<Listing> listings = listings_by_page(manifest);
  std::vector<ExportedFile> files;
  for (size_t page = 0; page < listings.size(); ++page) {
    files.push_back({request.file_of_page(request.atlas + ".tpsheet", page),
                     [&manifest, page, sprites = std::move(listings[page])] {
                       return unity_tpsheet(manifest.pages[page], sprites);
                     }});
  }
  return files;
}

std::vector<ExportedFile> plan_defold(const ExportRequest& request) {
  return {
      {request.main_file(request.atlas + ".tpinfo"), [&manifest = request.manifest] { return defold_info(manifest); }}};
}

}  // namespace spritebake
