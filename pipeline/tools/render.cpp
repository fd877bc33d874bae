#include "tools/render.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "adjust/adjust.hpp"
#include "bake/pipeline.hpp"
#include "base/limits.hpp"
#include "base/path.hpp"
#include "codecs/png_format.hpp"
#include "codecs/png_writer.hpp"
#include "codecs/webp.hpp"
#include "image/scale.hpp"
#include "platform/files.hpp"

namespace spritebake {
namespace {

using Rows = std::vector<std::vector<Recipe>>;

using RecipesByName = std::map<std::string_view, Recipe>;

RecipesByName recipes_by_name(const Description& description) {
  RecipesByName recipes;
  for (const auto* some : {&description.sprites, &description.loose_images}) {
    for (const NamedRecipe& one : *some) recipes.emplace(one.name, one.recipe);
  }
  return recipes;
}

Rows rows_named(const Description& description, const std::string& name) {
  const RecipesByName recipes = recipes_by_name(description);
  if (recipes.contains(name)) return {{recipes.at(name)}};
  Rows rows;
  if (const auto animation = description.animations.find(name); animation != description.animations.end()) {
    rows.emplace_back();
    for (const Frame& frame : animation->second) rows.back().push_back(recipes.at(frame.sprite));
    return rows;
  }
  std::string folder;
  for (const auto& [path, recipe] : recipes) {
    if (!path.starts_with(name + "/")) continue;
    if (std::exchange(folder, parent_of(path)) != parent_of(path)) rows.emplace_back();
    rows.back().push_back(recipe);
  }
  if (!rows.empty()) return rows;
  Words known = keys_of(description.animations);
  for (const auto& entry : recipes) known.push_back(entry.first);
  throw Error({}, "this atlas has no sprite " + in_quotes(name), suggest(name, known));
}

Image untrimmed_pixels(const Recipe& recipe, Workspace& work) { return expand(*work.pixels.draw(*recipe)); }

void draw_frames(const Description& description, std::span<const Frame> frames, Workspace& work, Picture& picture) {
  const RecipesByName recipes = recipes_by_name(description);
  std::map<std::string_view, size_t> drawn;
  Rect bounds;
  for (const Frame& frame : frames) {
    const auto [place, is_new] = drawn.emplace(frame.sprite, drawn.size());
    if (is_new) picture.frame_images.push_back(untrimmed_pixels(recipes.at(frame.sprite), work));
    picture.frames.push_back({place->second, frame.ms, {frame.dx, frame.dy}});
    bounds = unite(bounds, rect_of(picture.frame_images[place->second].size(), picture.frames.back().at));
  }
  for (PictureFrame& frame : picture.frames) frame.at = {frame.at.x - bounds.x, frame.at.y - bounds.y};
  picture.canvas = bounds.size();
}

void draw_named(const Rule& rule, const std::string& name, Motion motion, Workspace& work, Picture& picture) {
  const Description description = describe_and_adjust(rule, work.sources);
  if (work.diagnostics.has_errors()) return;
  if (motion == Motion::as_frames && description.animations.contains(name)) {
    draw_frames(description, description.animations.at(name), work, picture);
    picture.repeat = repeat_of(description.repeats, name);
  } else {
    picture.image = untrimmed_pixels(arranged(rows_named(description, name)), work);
  }
}

Size enlarged(Size size, int scale) {
  check_image_size(int64_t{size.w} * scale, int64_t{size.h} * scale);
  return {size.w * scale, size.h * scale};
}

void draw_by_kind(const Rule& rule, const DrawRequest& request, Workspace& work, Picture& picture) {
  if (rule.kind.draw == nullptr) {
    throw Error({}, fmt::format("the kind {} has only its sprites to draw", rule.kind.name), "name one, and no more");
  }
  Drawing drawing = rule.kind.draw(rule, work.sources, request);
  if (work.diagnostics.has_errors()) return;
  picture.image = untrimmed_pixels(drawing.recipe, work);
  picture.captions = std::move(drawing.captions);
}

}  // namespace

Picture draw_picture(const Project& project, const std::string& atlas, const DrawRequest& request, Motion motion,
                     Progress& progress) {
  Picture picture;
  picture.diagnostics = with_fresh_workspace(project, atlas, progress, [&](Workspace& work) {
    const Rule rule = read_rule(atlas, project.kinds, work.sources);
    Picture drawn;  // so that an error halfway leaves no frames
    if (request.subject == nullptr && !request.steps) {
      draw_named(rule, request.name, motion, work, drawn);
    } else {
      draw_by_kind(rule, request, work, drawn);
    }
    picture = std::move(drawn);
  });
  return picture;
}

PictureFile encode_picture(const Picture& picture, int scale, bool as_webp) {
  const Size size = enlarged(picture.image ? picture.image->size() : picture.canvas, scale);
  if (as_webp) check_webp_size(size);
  if (picture.image) {
    const Image image = resampled(*picture.image, size, ScaleFilter::nearest);
    return {as_webp ? encode_webp(image, {}) : encode_png(image), to_string(size)};
  }
  WebpAnimation animation(size);
  int64_t total_ms = 0;
  for (const PictureFrame& frame : picture.frames) {
    Image canvas(picture.canvas);
    paste(canvas, picture.frame_images[frame.image], frame.at);
    animation.add(resampled(canvas, size, ScaleFilter::nearest), frame.ms);
    total_ms += frame.ms;
  }
  std::string summary =
      fmt::format("{}, {} in {} ms", to_string(size), count_of(picture.frames.size(), "frame"), total_ms);
  return {animation.file(picture.repeat), std::move(summary)};
}

namespace {

// A mark in a PNG or WebP file that says that spritebake drew it. It is an empty chunk of a type of our own, which
// readers skip and which an editor drops when it saves the picture.

using namespace std::string_view_literals;

/// A length of 0, the type and its checksum. The type's last capital tells editors not to copy the chunk.
constexpr std::string_view png_mark = "\0\0\0\0sbKE\x06\xA6\xEC\xF1"sv;
constexpr size_t png_end_bytes = 12;
/// The type and a length of 0.
constexpr std::string_view webp_mark = "SBKE\0\0\0\0"sv;

/// `file` is a whole PNG or WebP file from one of our encoders.
std::string with_signature(std::string file) {
  if (file.starts_with(png_signature)) return file.insert(file.size() - png_end_bytes, png_mark);
  file += webp_mark;
  const auto riff_size = static_cast<uint32_t>(file.size() - 8);
  for (size_t i = 0; i < 4; ++i) file[4 + i] = static_cast<char>(riff_size >> (8 * i));
  return file;
}

bool has_signature(std::string_view file) {
  if (!file.starts_with(png_signature)) return file.starts_with("RIFF") && file.ends_with(webp_mark);
  return file.size() > png_end_bytes && file.substr(0, file.size() - png_end_bytes).ends_with(png_mark);
}

bool is_our_picture(Disk& disk, const std::string& path) {
  if (disk.stat_link(path).kind != FileKind::file) return false;
  const std::string old = read_file(disk, path, limits::image_file_bytes).bytes;
  return old.empty() || has_signature(old);
}

}  // namespace

void write_picture(Disk& disk, const std::string& path, std::string bytes, bool force) {
  if (!force && disk.stat_link(path).exists() && !is_our_picture(disk, path)) {
    throw Error({path}, "spritebake did not draw this file, or it has been edited since",
                "name another with -o, or replace it with --force");
  }
  make_folders(disk, parent_of(path));
  replace_file(disk, path, with_signature(std::move(bytes)));
}

}  // namespace spritebake
