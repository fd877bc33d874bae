#include "engine/draw.hpp"

#include <map>

#include "engine/fresh.hpp"

namespace spritebake {
namespace {

using Rows = std::vector<std::vector<Recipe>>;

Rows rows_named(const Description& description, const std::string& name) {
  std::map<std::string_view, Recipe> recipes;
  for (const auto* some : {&description.sprites, &description.loose_images}) {
    for (const NamedRecipe& one : *some) recipes.emplace(one.name, one.recipe);
  }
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
  if (rows.empty()) throw Error({}, "this atlas has no sprite " + in_quotes(name), suggest(name, keys_of(recipes)));
  return rows;
}

Drawing find_drawing(const Rule& rule, const DrawRequest& request, Sources& sources) {
  if (request.subject == nullptr && !request.steps) {
    const Description description = rule.kind.describe(rule, sources);
    if (sources.diagnostics().has_errors()) return {};
    return {arranged(rows_named(description, request.name))};
  }
  if (rule.kind.draw != nullptr) return rule.kind.draw(rule, sources, request);
  throw Error({}, fmt::format("the kind {} has only its sprites to draw", rule.kind.name), "name one, and no more");
}

}  // namespace

Picture draw_picture(const Project& project, const std::string& atlas, const DrawRequest& request, Progress& progress) {
  Picture picture;
  picture.diagnostics = with_fresh_workspace(project, atlas, progress, [&](Workspace& work) {
    Drawing drawing = find_drawing(read_rule(atlas, project.kinds, work.sources), request, work.sources);
    if (work.diagnostics.has_errors()) return;
    picture.image = expand(trim(*render(*drawing.recipe, work.supply)));
    picture.captions = std::move(drawing.captions);
  });
  return picture;
}

}  // namespace spritebake
