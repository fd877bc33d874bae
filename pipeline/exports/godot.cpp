// Godot's text resources: an AtlasTexture or a MeshTexture for each sprite, and one SpriteFrames with every animation.
//
// The resources refer to pages by relative paths, so the atlas's folder can be anywhere in a project.
// Godot 3 and Godot 4 have the same resources, with different syntax.
#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "exports/exporter.hpp"
#include "exports/regions.hpp"
#include "exports/safe_names.hpp"

namespace spritebake {
namespace {

/// The limit on the number of frames in one animation, after its frames have been repeated.
constexpr int64_t most_godot_steps = 100'000;

std::string godot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += static_cast<unsigned char>(c) < ' ' ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

struct GodotSyntax {
  int version;
  /// The scale's file name suffix.
  std::string_view suffix;

  /// A nine-slice stays an AtlasTexture, since Godot cannot stretch the parts of a mesh.
  bool draws_mesh(const Manifest::Entry& sprite) const {
    return version == 4 && sprite.mesh && !sprite.own_settings().borders;
  }

  std::string folder() const { return version == 3 ? "godot" : "godot4"; }
  std::string header(std::string_view type, size_t steps) const {
    return fmt::format("[gd_resource type=\"{}\" {}format={}]\n\n", type,
                       steps > 0 ? fmt::format("load_steps={} ", steps) : "", version - 1);
  }
  std::string id(size_t number) const { return version == 3 ? std::to_string(number) : fmt::format("\"{}\"", number); }
  /// Writes a constructor call such as Rect2(0, 0, 8, 8).
  template <class... Values>
  std::string call(std::string_view name, const Values&... values) const {
    const std::string inside = join(std::vector{fmt::format("{}", values)...}, ", ");
    return fmt::format("{0}({1}{2}{1})", name, version == 3 ? " " : "", inside);
  }
  /// Writes the [ext_resource] by which the file `from` refers to the texture `target`.
  /// Both paths are relative to the atlas's folder.
  std::string link(const std::string& target, std::string_view from, size_t number) const {
    std::string path;
    for (ptrdiff_t i = std::ranges::count(from, '/'); i > 0; --i) path += "../";
    return fmt::format("[ext_resource path={} type=\"{}\" id={}]\n\n", godot_string(path + target),
                       version == 3 ? "Texture" : "Texture2D", id(number));
  }

  /// Returns the path of the texture that sprites are cut from. That is the page itself, or in Godot 4 a CanvasTexture
  /// that combines the page with its normal map, if it has one.
  std::string texture_of(const Manifest& manifest, size_t page) const {
    const bool is_lit = version == 4 && manifest.pages[page].maps.contains("normal");
    return is_lit ? fmt::format("{}/lit-{}{}.tres", folder(), manifest.pages[page].number, suffix)
                  : manifest.pages[page].file;
  }
};

/// The values' bytes as a PackedByteArray.
template <class T>
std::string godot_bytes(const std::vector<T>& values) {
  std::string text;
  for (const char byte : bytes_of(std::span(values)))
    text.append(text.empty() ? "" : ", ").append(std::to_string(static_cast<unsigned char>(byte)));
  return "PackedByteArray(" + text + ")";
}

/// The sub-resource with the sprite's mesh moved by `shift`, in the form that Godot has stored since version 4.2.
std::string godot_mesh(const Manifest& manifest, const Manifest::Entry& sprite, Point shift, size_t id) {
  // Godot's format flags for a surface with 2D positions, texture coordinates and indices.
  constexpr uint64_t format = 0x8'0200'1011;
  const Mesh& mesh = *sprite.mesh;
  const Size page = manifest.pages[page_listing(sprite)].size;
  const Rect box = sprite.box.moved(shift);
  std::vector<float> places;
  std::vector<float> on_page;
  for (const Point vertex : mesh.vertices) {
    const Point at = manifest.on_page(sprite, vertex);
    places.insert(places.end(), {static_cast<float>(box.x + vertex.x), static_cast<float>(box.y + vertex.y)});
    on_page.insert(on_page.end(), {static_cast<float>(at.x) / static_cast<float>(page.w),
                                   static_cast<float>(at.y) / static_cast<float>(page.h)});
  }
  return fmt::format(R"([sub_resource type="ArrayMesh" id="mesh{}"]
_surfaces = [{{
"2d": true,
"aabb": AABB({}, {}, 0, {}, {}, 0),
"attribute_data": {},
"format": {},
"index_count": {},
"index_data": {},
"primitive": 3,
"vertex_count": {},
"vertex_data": {}
}}]

)",
                     id, box.x, box.y, box.w, box.h, godot_bytes(on_page), format, mesh.triangles.size(),
                     godot_bytes(mesh.triangles), mesh.vertices.size(), godot_bytes(places));
}

/// The properties of a MeshTexture that draws the mesh of that id, with `room` added on every side.
std::string godot_mesh_texture(const Manifest::Entry& sprite, size_t mesh_id, Size room = {}) {
  return fmt::format(
      "resource_name = {}\nmesh = SubResource(\"mesh{}\")\nbase_texture = ExtResource(\"{}\")\nimage_size = "
      "Vector2({}, {})\n",
      godot_string(sprite.name), mesh_id, page_listing(sprite) + 1, sprite.size.w + 2 * room.w,
      sprite.size.h + 2 * room.h);
}

/// The properties of an AtlasTexture that shows the sprite moved by `shift`, with `room` added on every side.
/// A page's id is its index plus one.
std::string godot_texture(GodotSyntax syntax, const Manifest::Entry& sprite, Point shift = {}, Size room = {}) {
  const Size size{sprite.size.w + 2 * room.w, sprite.size.h + 2 * room.h};
  const std::string name = fmt::format("resource_name = {}\n", godot_string(sprite.name));
  // Godot would treat an empty region as the whole page. So a blank sprite is a texture with no page, which keeps its
  // size and draws nothing.
  if (sprite.is_blank()) return name + fmt::format("region = {}\n", syntax.call("Rect2", 0, 0, size.w, size.h));
  const Rect& box = sprite.box;
  return name +
         fmt::format(
             "atlas = {}\nregion = {}\nmargin = {}\n", syntax.call("ExtResource", syntax.id(page_listing(sprite) + 1)),
             syntax.call("Rect2", sprite.place.at.x, sprite.place.at.y, box.w, box.h),
             syntax.call("Rect2", box.x + shift.x + room.w, box.y + shift.y + room.h, size.w - box.w, size.h - box.h));
}

/// Pivots, borders, boxes and points belong to nodes in Godot, so a texture can only carry them as metadata.
std::string godot_metadata(GodotSyntax syntax, const SpriteSettings& own) {
  std::vector<std::string> members;
  const auto add = [&](std::string_view key, const std::string& value) {
    members.push_back(syntax.version == 3 ? fmt::format(R"("{}": {})", key, value)
                                          : fmt::format("metadata/{} = {}\n", key, value));
  };
  const auto sides = [](const Borders& given) {
    return fmt::format("[ {}, {}, {}, {} ]", given.left, given.top, given.right, given.bottom);
  };
  if (own.borders) add("borders", sides(*own.borders));
  std::vector<std::string> marks;
  marks.reserve(own.marks.boxes.size());
  for (const auto& [name, box] : own.marks.boxes)
    marks.push_back(godot_string(name) + ": " + syntax.call("Rect2", box.x, box.y, box.w, box.h));
  if (!marks.empty()) add("boxes", "{ " + join(std::exchange(marks, {}), ", ") + " }");
  for (const auto& [name, point] : own.marks.points)
    marks.push_back(godot_string(name) + ": " + syntax.call("Vector2", point.x, point.y));
  if (!marks.empty()) add("points", "{ " + join(marks, ", ") + " }");
  if (own.content && syntax.version == 4) add("content", sides(*own.content));
  if (own.pivot) add("pivot", syntax.call("Vector2", own.pivot->x, own.pivot->y));
  return members.empty() || syntax.version == 4 ? join(members, "")
                                                : fmt::format("__meta__ = {{ {} }}\n", join(members, ", "));
}

/// `file` is the resource's path in the atlas's folder.
std::string godot_sprite(GodotSyntax syntax, const Manifest& manifest, const Manifest::Entry& sprite,
                         const std::string& file) {
  const size_t page = page_listing(sprite);
  const std::string link = sprite.is_blank() ? "" : syntax.link(syntax.texture_of(manifest, page), file, page + 1);
  if (syntax.draws_mesh(sprite)) {
    return fmt::format("{}{}{}[resource]\n{}{}", syntax.header("MeshTexture", 3), link,
                       godot_mesh(manifest, sprite, {}, 1), godot_mesh_texture(sprite, 1),
                       godot_metadata(syntax, sprite.own_settings()));
  }
  return fmt::format("{}{}[resource]\n{}{}", syntax.header("AtlasTexture", sprite.is_blank() ? 1 : 2), link,
                     godot_texture(syntax, sprite), godot_metadata(syntax, sprite.own_settings()));
}

std::string godot_lit_page(GodotSyntax syntax, const Manifest::Page& page, const std::string& file) {
  return fmt::format("{}{}{}[resource]\ndiffuse_texture = ExtResource(\"1\")\nnormal_texture = ExtResource(\"2\")\n",
                     syntax.header("CanvasTexture", 3), syntax.link(page.file, file, 1),
                     syntax.link(page.maps.at("normal"), file, 2));
}

/// Returns the single frame duration that Godot 3 uses for an animation. Longer frames are listed several times.
/// Godot plays an animation once or for ever, so for any other repeat count the whole sequence is repeated too.
/// Throws an Error if that takes too many frames.
int godot_step_ms(const std::string& name, const std::vector<Frame>& frames, int repeat) {
  int step = 0;
  int64_t total = 0;
  for (const Frame& frame : frames) {
    step = std::gcd(step, frame.ms);
    total += int64_t{frame.ms} * std::max(repeat, 1);
  }
  if (step == 0) return default_frame_ms;
  if (total / step > most_godot_steps) {
    throw Error(
        {},
        fmt::format("Godot gives all frames one duration, so the animation {} would need {} of {} ms; the limit is {}",
                    in_quotes(name), count_of(static_cast<uint64_t>(total / step), "frame"), step,
                    count_of(most_godot_steps, "frame")),
        "round its durations to multiples of a longer step");
  }
  return step;
}

void check_godot_length(GodotSyntax syntax, const std::string& name, const std::vector<Frame>& frames, int repeat) {
  if (syntax.version == 3) {
    godot_step_ms(name, frames, repeat);
  } else if (repeat > 1 && std::ssize(frames) * repeat > most_godot_steps) {
    throw Error(
        {},
        fmt::format("Godot plays once or for ever, and the repeats of the animation {} are past the limit of {}",
                    in_quotes(name), count_of(most_godot_steps, "frame")),
        R"(lower its "repeat")");
  }
}

class GodotFrames {
 public:
  GodotFrames(GodotSyntax syntax, const Manifest& manifest) : syntax_(syntax), manifest_(manifest) {}

  void add(const std::string& name, const std::vector<Frame>& frames) {
    const int repeat = repeat_of(manifest_.repeats, name);
    // In Godot 4 each frame has a duration, as a multiple of the animation's step.
    const int step = syntax_.version == 3 ? godot_step_ms(name, frames, repeat) : std::max(frames.front().ms, 1);
    const Size room = room_for(frames);
    std::vector<std::string> steps;
    for (const Frame& frame : frames) {
      const std::string texture = syntax_.call("SubResource", syntax_.id(texture_id(frame, room)));
      if (syntax_.version == 3) {
        steps.insert(steps.end(), static_cast<size_t>(frame.ms / step), texture);
      } else {
        steps.push_back(
            fmt::format(R"({{"duration": {:.9f}, "texture": {}}})", static_cast<double>(frame.ms) / step, texture));
      }
    }
    animations_.push_back(
        fmt::format("{{\n\"frames\": [ {} ],\n\"loop\": {},\n\"name\": {}{},\n\"speed\": {:.9f}\n}}",
                    join(std::vector(static_cast<size_t>(std::max(repeat, 1)), join(steps, ", ")), ", "), repeat == 0,
                    syntax_.version == 3 ? "" : "&", godot_string(name), 1000.0 / step));
  }

  std::string text(const std::string& file) const {
    std::string pages;
    for (const size_t page : pages_) pages += syntax_.link(syntax_.texture_of(manifest_, page), file, page + 1);
    return fmt::format("{}{}{}[resource]\nanimations = [ {} ]\n",
                       syntax_.header("SpriteFrames", pages_.size() + ids_.size() + 1), pages, textures_,
                       join(animations_, ", "));
  }

 private:
  /// Returns the margin that the frames' textures need, because Godot clips what a shift moves past a texture's edge.
  /// The margin is the same on opposite sides, which keeps the centre in place.
  Size room_for(const std::vector<Frame>& frames) const {
    Size room;
    for (const Frame& frame : frames) {
      const Manifest::Entry& sprite = *manifest_.find(frame.sprite);
      if (sprite.is_blank()) continue;
      const int left = sprite.box.x + frame.dx;
      const int top = sprite.box.y + frame.dy;
      room.w = std::max({room.w, -left, left + sprite.box.w - sprite.size.w});
      room.h = std::max({room.h, -top, top + sprite.box.h - sprite.size.h});
    }
    return room;
  }

  size_t texture_id(const Frame& frame, Size room) {
    const Manifest::Entry& sprite = *manifest_.find(frame.sprite);
    const std::string properties = godot_texture(syntax_, sprite, {frame.dx, frame.dy}, room);
    // A pivot and borders would be wrong on a texture that has grown. Boxes and points move with the pixels.
    SpriteSettings own = syntax_.version == 4 && room == Size{} ? sprite.own_settings() : SpriteSettings{};
    own.marks = sprite.own_settings().marks.moved({frame.dx + room.w, frame.dy + room.h});
    const std::string metadata = godot_metadata(syntax_, own);
    const auto [known, is_new] = ids_.try_emplace(properties + metadata, ids_.size() + 1);
    const size_t id = known->second;
    if (is_new && syntax_.draws_mesh(sprite)) {
      textures_ += godot_mesh(manifest_, sprite, {frame.dx + room.w, frame.dy + room.h}, id);
      textures_ += fmt::format("[sub_resource type=\"MeshTexture\" id={}]\n{}{}\n", syntax_.id(id),
                               godot_mesh_texture(sprite, id, room), metadata);
    } else if (is_new) {
      textures_ += fmt::format("[sub_resource type=\"AtlasTexture\" id={}]\n{}\n", syntax_.id(id), known->first);
    }
    if (!sprite.is_blank()) pages_.insert(page_listing(sprite));
    return known->second;
  }

  GodotSyntax syntax_;
  const Manifest& manifest_;
  std::set<size_t> pages_;
  /// The id of each texture, keyed by the text of its properties and metadata.
  std::map<std::string, size_t> ids_;
  std::string textures_;
  std::vector<std::string> animations_;
};

std::string godot_animations(GodotSyntax syntax, const Manifest& manifest, const std::string& file) {
  GodotFrames frames(syntax, manifest);
  for (const auto& [name, animation] : manifest.animations) frames.add(name, animation);
  return frames.text(file);
}

std::vector<ExportedFile> plan_resources(GodotSyntax syntax, const ExportRequest& request) {
  const Manifest& manifest = request.manifest;
  Words names;
  for (const Manifest::Entry& sprite : manifest.sprites) names.emplace_back(sprite.name);
  const std::vector<std::string> paths = safe_paths(names);

  std::vector<ExportedFile> files;
  for (size_t i = 0; i < paths.size(); ++i) {
    const std::string file = fmt::format("{}/sprites/{}{}.tres", syntax.folder(), paths[i], syntax.suffix);
    files.push_back({file, [=, &manifest] { return godot_sprite(syntax, manifest, manifest.sprites[i], file); }});
  }
  for (const auto& [name, frames] : manifest.animations)
    check_godot_length(syntax, name, frames, repeat_of(manifest.repeats, name));
  if (!manifest.animations.empty() || request.option("file") != nullptr) {
    const std::string file = request.main_file(syntax.folder() + "/animations.tres");
    files.push_back({file, [=, &manifest] { return godot_animations(syntax, manifest, file); }});
  }
  if (manifest.premultiply) {
    // 4 is BLEND_MODE_PREMULT_ALPHA.
    files.push_back({with_suffix(syntax.folder() + "/material.tres", syntax.suffix),
                     [=] { return syntax.header("CanvasItemMaterial", 0) + "[resource]\nblend_mode = 4\n"; }});
  }
  return files;
}

/// Plans an .import file that turns off two of Godot's defaults. Godot bleeds colours into transparent pixels, which
/// fixes the fringe of straight alpha but shows in premultiplied blending and corrupts data maps. It also compresses an
/// image as soon as a 3D scene uses it.
ExportedFile godot_import_settings(GodotSyntax syntax, const std::string& image) {
  const std::string name = image + ".import";
  const auto revise = [syntax, name](const Sidecars& present, Diagnostics& diagnostics) -> std::string {
    const auto found = present.find(name);
    if (found == present.end()) {
      const bool is_old = syntax.version == 3;
      return fmt::format("[remap]\n\nimporter=\"texture\"\ntype=\"{}\"\n\n[params]\n\ncompress/mode=0\n{}\n{}\n",
                         is_old ? "StreamTexture" : "CompressedTexture2D", godot_keeps_clear_colors,
                         is_old ? "detect_3d=false" : "detect_3d/compress_to=0");
    }
    if (found->second.find(godot_keeps_clear_colors) == std::string::npos) {
      diagnostics.warn({}, "Godot will change the colours under this image's clear pixels, and draw it wrongly",
                       R"(turn off "Fix Alpha Border" for it in Godot's Import dock, or delete this file)");
    }
    return found->second;
  };
  return {.name = name, .revise = revise};
}

std::vector<ExportedFile> plan_for_godot(GodotSyntax syntax, const ExportRequest& request) {
  const Manifest& manifest = request.manifest;
  std::vector<ExportedFile> files = plan_resources(syntax, request);
  std::set<std::string> imported;
  // Godot loads block-compressed pages without importing them, so they need no settings.
  // With {hash} in their names, identical images are one file, which gets its settings once.
  const auto add_settings = [&](const std::string& image) {
    if (request.pages.block == 0 && imported.insert(image).second)
      files.push_back(godot_import_settings(syntax, image));
  };
  for (size_t i = 0; i < manifest.pages.size(); ++i) {
    const Manifest::Page& page = manifest.pages[i];
    if (manifest.premultiply || request.settings.keeps_hidden_color) add_settings(page.file);
    for (const auto& [map, file] : page.maps) add_settings(file);
    if (const std::string file = syntax.texture_of(manifest, i); file != page.file)
      files.push_back({file, [=, &page] { return godot_lit_page(syntax, page, file); }});
  }
  return files;
}

}  // namespace

std::vector<ExportedFile> plan_godot(const ExportRequest& request) {
  return plan_for_godot({3, request.suffix}, request);
}

std::vector<ExportedFile> plan_godot4(const ExportRequest& request) {
  return plan_for_godot({4, request.suffix}, request);
}

}  // namespace spritebake
