#include "tools/render.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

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

/// The sprites and loose images of an atlas at scale 1. Their recipes are made on demand.
class Subjects {
 public:
  Subjects(const Rule& rule, Workspace& work, Diagnostics& diagnostics)
      : rule_(rule), work_(work), units_(rule, table_, work, diagnostics) {
    units_.update(hash_of("rule"), false);
    assembly_ = units_.assemble();
    for (const Diagnostic& diagnostic : assembly_.diagnostics) diagnostics.add(diagnostic);
    for (const Row& row : assembly_.sprites) {
      if (!row.is_glyph()) rows_.emplace(row.name, std::pair(&row, true));
    }
    for (const Row& row : assembly_.images) rows_.emplace(row.name, std::pair(&row, false));
  }

  const Assembly& assembly() const { return assembly_; }
  bool contains(std::string_view name) const { return rows_.contains(name); }
  Words names() const { return keys_of(rows_); }
  Recipe at(std::string_view name) {
    const auto [row, is_sprite] = rows_.at(name);
    const std::span<const NamedRecipe> items = units_.items(row->source.unit);
    if (!is_sprite) return image_recipe(*row, items, rule_, units_.maps(), 1);
    Recipe whole = sprite_art(*row, items, rule_, units_.maps(), 1).recipe;
    if (!is_cropped(*row, rule_.atlas)) return whole;
    const Rect box = stored_box(work_.pixels.measure(*as_stored(whole, *row, rule_.atlas)), *row, rule_.atlas);
    return cropped(std::move(whole), box.empty() ? Rect{0, 0, 1, 1} : box);
  }

 private:
  const Rule& rule_;
  Workspace& work_;
  UnitTable table_;
  Describer units_;
  Assembly assembly_;
  /// The rows by name. The flag is true for a sprite and false for a loose image.
  std::map<std::string_view, std::pair<const Row*, bool>> rows_;
};

Rows rows_named(Subjects& recipes, const std::string& name) {
  const Animations& animations = recipes.assembly().animations;
  if (recipes.contains(name)) return {{recipes.at(name)}};
  Rows rows;
  if (const auto animation = animations.find(name); animation != animations.end()) {
    rows.emplace_back();
    for (const Frame& frame : animation->second) rows.back().push_back(recipes.at(frame.sprite));
    return rows;
  }
  std::string folder;
  for (const std::string_view path : recipes.names()) {
    if (!path.starts_with(name + "/")) continue;
    if (std::exchange(folder, parent_of(path)) != parent_of(path)) rows.emplace_back();
    rows.back().push_back(recipes.at(path));
  }
  if (!rows.empty()) return rows;
  Words known = keys_of(animations);
  std::ranges::copy(recipes.names(), std::back_inserter(known));
  throw Error({}, "this atlas has no sprite " + in_quotes(name), suggest(name, known));
}

Image untrimmed_pixels(const Recipe& recipe, Workspace& work) { return expand(*work.pixels.draw(*recipe)); }

void draw_frames(Subjects& recipes, std::span<const Frame> frames, Workspace& work, Picture& picture) {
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

void draw_named(Subjects& recipes, const std::string& name, Motion motion, Workspace& work, Picture& picture) {
  const Assembly& assembly = recipes.assembly();
  if (motion == Motion::as_frames && assembly.animations.contains(name)) {
    draw_frames(recipes, assembly.animations.at(name), work, picture);
    picture.repeat = repeat_of(assembly.repeats, name);
  } else {
    picture.image = untrimmed_pixels(arranged(rows_named(recipes, name)), work);
  }
}

Size enlarged(Size size, int scale) {
  check_image_size(int64_t{size.w} * scale, int64_t{size.h} * scale);
  return {size.w * scale, size.h * scale};
}

void draw_by_kind(const Rule& rule, const DrawRequest& request, Workspace& work, Sources& sources, Picture& picture) {
  if (rule.kind.draw == nullptr) {
    throw Error({}, fmt::format("the kind {} has only its sprites to draw", rule.kind.name), "name one, and no more");
  }
  Drawing drawing = rule.kind.draw(rule, sources, request);
  if (sources.diagnostics().has_errors()) return;
  picture.image = untrimmed_pixels(drawing.recipe, work);
  picture.captions = std::move(drawing.captions);
}

}  // namespace

Picture draw_picture(const Project& project, const std::string& atlas, const DrawRequest& request, Motion motion,
                     Progress& progress) {
  Picture picture;
  picture.diagnostics = with_fresh_workspace(project, atlas, progress, [&](Workspace& work, Reading& reading) {
    const Rule rule = read_site_rule(work, reading);
    Picture drawn;  // so that an error halfway leaves no frames
    if (request.subject == nullptr && !request.steps) {
      Subjects recipes(rule, work, reading.diagnostics);
      if (!reading.diagnostics.has_errors()) draw_named(recipes, request.name, motion, work, drawn);
    } else {
      draw_by_kind(rule, request, work, reading.sources, drawn);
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

// We sign the PNG and WebP files that we draw with an empty chunk of a private type.
// Decoders skip the chunk, and an image editor drops it when it saves the picture.

using namespace std::string_view_literals;

/// The PNG chunk: a length of 0, the type and the CRC. The type's last letter is a capital, which marks the chunk as
/// unsafe for editors to copy.
constexpr std::string_view png_mark = "\0\0\0\0sbKE\x06\xA6\xEC\xF1"sv;
constexpr size_t png_end_bytes = 12;
/// The WebP chunk: the type and a length of 0.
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
