// Godot's text resources: an AtlasTexture for each sprite, and one SpriteFrames with every animation.
//
// They are in Godot 3's format, which Godot 4 also reads, and name pages by relative paths, so that the atlas's folder
// can lie anywhere in a project.
#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "exports/exporter.hpp"
#include "exports/safe_names.hpp"

namespace spritebake {
namespace {

/// Of one animation, once its frames are repeated.
constexpr int64_t most_godot_steps = 100'000;

std::string godot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += static_cast<unsigned char>(c) < ' ' ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

/// A page's id is its number plus one. `depth` counts the folders between the atlas's and the resource.
std::string godot_page(const Manifest& manifest, int page, ptrdiff_t depth) {
  std::string path;
  for (ptrdiff_t i = 0; i < depth; ++i) path += "../";
  path += manifest.pages[static_cast<size_t>(page)].file;
  return fmt::format("[ext_resource path={} type=\"Texture\" id={}]\n\n", godot_string(path), page + 1);
}

/// The properties of an AtlasTexture that shows the sprite moved by `shift`, with `room` added on every side.
std::string godot_texture(const Manifest::Entry& sprite, Point shift = {}, Size room = {}) {
  const Size size{sprite.size.w + 2 * room.w, sprite.size.h + 2 * room.h};
  const std::string name = fmt::format("resource_name = {}\n", godot_string(sprite.name));
  // An empty region stands for the whole page. A texture with no page keeps its size and draws nothing.
  if (sprite.is_blank()) return name + fmt::format("region = Rect2( 0, 0, {}, {} )\n", size.w, size.h);
  const Rect& box = sprite.box;
  return name +
         fmt::format("atlas = ExtResource( {} )\nregion = Rect2( {}, {}, {}, {} )\nmargin = Rect2( {}, {}, {}, {} )\n",
                     sprite.place.page + 1, sprite.place.at.x, sprite.place.at.y, box.w, box.h,
                     box.x + shift.x + room.w, box.y + shift.y + room.h, size.w - box.w, size.h - box.h);
}

/// Pivots and borders belong to nodes in Godot, so a texture can only carry them as metadata.
std::string godot_metadata(const Manifest::Entry& sprite) {
  if (!sprite.settings) return {};
  std::vector<std::string> members;
  if (const auto& given = sprite.settings->borders) {
    members.push_back(
        fmt::format(R"("borders": [ {}, {}, {}, {} ])", given->left, given->top, given->right, given->bottom));
  }
  if (const auto& given = sprite.settings->pivot) {
    members.push_back(fmt::format(R"("pivot": Vector2( {}, {} ))", given->x, given->y));
  }
  return members.empty() ? "" : fmt::format("__meta__ = {{ {} }}\n", join(members, ", "));
}

/// `file` is the resource's path in the atlas's folder.
std::string godot_sprite(const Manifest& manifest, const Manifest::Entry& sprite, const std::string& file) {
  const std::string page =
      sprite.is_blank() ? "" : godot_page(manifest, sprite.place.page, std::ranges::count(file, '/'));
  return fmt::format("[gd_resource type=\"AtlasTexture\" load_steps={} format=2]\n\n{}[resource]\n{}{}",
                     sprite.is_blank() ? 1 : 2, page, godot_texture(sprite), godot_metadata(sprite));
}

/// Godot 3 gives all frames of an animation one duration, so longer ones are repeated. This is that duration.
/// It plays an animation once or for ever, so for any other count all frames are repeated too.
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

class GodotFrames {
 public:
  explicit GodotFrames(const Manifest& manifest) : manifest_(manifest) {}

  void add(const std::string& name, const std::vector<Frame>& frames) {
    const int repeat = repeat_of(manifest_.repeats, name);
    const int step = godot_step_ms(name, frames, repeat);
    const Size room = room_for(frames);
    std::vector<std::string> steps;
    for (const Frame& frame : frames) {
      steps.insert(steps.end(), static_cast<size_t>(frame.ms / step),
                   fmt::format("SubResource( {} )", texture_id(frame, room)));
    }
    animations_.push_back(
        fmt::format("{{\n\"frames\": [ {} ],\n\"loop\": {},\n\"name\": {},\n\"speed\": {:.9f}\n}}",
                    join(std::vector(static_cast<size_t>(std::max(repeat, 1)), join(steps, ", ")), ", "), repeat == 0,
                    godot_string(name), 1000.0 / step));
  }

  std::string text() const {
    std::string pages;
    for (const int page : pages_) pages += godot_page(manifest_, page, 1);
    return fmt::format(
        "[gd_resource type=\"SpriteFrames\" load_steps={} format=2]\n\n{}{}[resource]\nanimations = [ {} ]\n",
        pages_.size() + ids_.size() + 1, pages, textures_, join(animations_, ", "));
  }

 private:
  /// Godot cuts off what a shift moves past a texture's edge. Equal room on opposite sides keeps the centre in place.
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
    const auto [known, is_new] = ids_.try_emplace(godot_texture(sprite, {frame.dx, frame.dy}, room), ids_.size() + 1);
    if (is_new)
      textures_ += fmt::format("[sub_resource type=\"AtlasTexture\" id={}]\n{}\n", known->second, known->first);
    if (sprite.place.page >= 0) pages_.insert(sprite.place.page);
    return known->second;
  }

  const Manifest& manifest_;
  std::set<int> pages_;
  /// By the texture's properties.
  std::map<std::string, size_t> ids_;
  std::string textures_;
  std::vector<std::string> animations_;
};

std::string godot_animations(const Manifest& manifest) {
  GodotFrames frames(manifest);
  for (const auto& [name, animation] : manifest.animations) frames.add(name, animation);
  return frames.text();
}

/// 4 is BLEND_MODE_PREMULT_ALPHA.
std::string godot_material() {
  return "[gd_resource type=\"CanvasItemMaterial\" format=2]\n\n[resource]\nblend_mode = 4\n";
}

}  // namespace

std::vector<ExportedFile> plan_godot(const ExportRequest& request) {
  const Manifest& manifest = request.manifest;
  Words names;
  for (const Manifest::Entry& sprite : manifest.sprites) names.emplace_back(sprite.name);
  const std::vector<std::string> paths = safe_paths(names);

  std::vector<ExportedFile> files;
  for (size_t i = 0; i < paths.size(); ++i) {
    const std::string file = fmt::format("godot/sprites/{}.tres", paths[i]);
    files.push_back({file, [&manifest, i, file] { return godot_sprite(manifest, manifest.sprites[i], file); }});
  }
  for (const auto& [name, frames] : manifest.animations)
    godot_step_ms(name, frames, repeat_of(manifest.repeats, name));  // for its error
  if (!manifest.animations.empty())
    files.push_back({"godot/animations.tres", [&manifest] { return godot_animations(manifest); }});
  if (manifest.premultiply) files.push_back({"godot/material.tres", godot_material});
  return files;
}

}  // namespace spritebake
