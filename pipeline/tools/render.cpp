#include "engine/draw.hpp"

#include <map>

#include "engine/fresh.hpp"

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

Image untrimmed_pixels(const Recipe& recipe, Workspace& work) { return expand(*work.supply.draw(*recipe)); }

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
  const Description description = rule.kind.describe(rule, work.sources);
  if (work.diagnostics.has_errors()) return;
  if (motion == Motion::as_frames && description.animations.contains(name)) {
    draw_frames(description, description.animations.at(name), work, picture);
  } else {
    picture.image = untrimmed_pixels(arranged(rows_named(description, name)), work);
  }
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

}  // namespace spritebake
