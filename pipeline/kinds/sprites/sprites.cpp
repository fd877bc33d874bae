#include "kinds/sprites/sprites.hpp"

#include <algorithm>

#include "engine/rule.hpp"
#include "kinds/sprites/numbered.hpp"
#include "kinds/sprites/variants.hpp"

namespace spritebake {
namespace {

constexpr int longest_frame_ms = 3'600'000;

bool is_other_image(const std::string& ending) {
  const Words others = {".jpg", ".jpeg", ".gif", ".bmp", ".tga", ".webp", ".ase", ".aseprite"};
  return std::find(others.begin(), others.end(), ending) != others.end();
}

Description describe(const Rule& rule, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  bool animate = true;
  int frame_ms = default_frame_ms;
  if (const Json* value = rule.json.find("animations")) diagnostics.attempt([&] { animate = value->boolean(); });
  if (const Json* value = rule.json.find("frame_ms")) {
    diagnostics.attempt([&] { frame_ms = value->integer(1, longest_frame_ms); });
  }

  const Variants variants = read_variants(rule.json, sources);

  const Json& source = rule.json.at("source");
  const SourcePath folder = sources.folder(source);
  std::vector<SourcePath> files;
  std::vector<std::string> names;
  for (const std::string& path : sources.walk(folder)) {
    if (!variants.palette_files.empty() && variants.palette_files.contains((folder / path).path)) continue;
    const std::string ending = ending_of(path);
    if (ending == ".png") {
      files.push_back(folder / path);
      names.emplace_back(without_ending(path));
    } else if (is_other_image(ending)) {
      diagnostics.warn({(folder / path).path}, fmt::format("skipped, since {} files are not read", ending),
                       "export it as PNG, or move it out of the source folder");
    }
  }
  check_sprite_count(files.size() * (1 + variants.list.size()), source.position());
  if (files.empty()) diagnostics.warn(source.position(), "this folder holds no sprite", "put PNG files in it");

  Description description;
  std::vector<Recipe> recipes = sources.images(files);
  for (size_t i = 0; i < files.size(); ++i) {
    if (recipes[i])
      description.sprites.push_back({std::move(names[i]), std::move(recipes[i]), std::move(files[i].path)});
  }
  if (animate) description.animations = numbered_animations(description.sprites, frame_ms, diagnostics);
  add_variants(variants.list, description);
  return description;
}

}  // namespace

const Kind& sprites_kind() {
  static const Kind kind{"sprites", {"source", "animations", "frame_ms", "variants", "team_keys"}, describe};
  return kind;
}

}  // namespace spritebake
