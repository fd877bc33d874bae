#include "kinds/pelts/portraits.hpp"

#include "base/parallel.hpp"
#include "kinds/pelts/living_cat.hpp"
#include "kinds/pelts/pelt_builder.hpp"
#include "kinds/pelts/step_sheet.hpp"

namespace spritebake::pelts {
namespace {

/// Two poses share no cell, so each has an easel to itself and the threads share no memo.
struct Easel {
  Easel(const GameFolder& folder, std::optional<CatArt>& art, const Pose& pose, const CatFields& fields,
        MissingColors& missing_colors, Diagnostics& diagnostics)
      : builder(folder, pose, fields, missing_colors, diagnostics) {
    if (art) living.emplace(folder, *art, pose, diagnostics);
  }

  Recipe finish(const Recipe& pelt, const Cat& cat) { return living ? living->features_of(cat).over(pelt) : pelt; }

  Recipe draw(const Sitter& sitter) {
    return finish(builder.build({&sitter.pelt, 1}, *sitter.palette, sitter.cat).front(), sitter.cat);
  }

  PeltBuilder builder;
  std::optional<LivingCats> living;
};

/// Fills `sprites`, which has a slot for each palette and pelt.
void describe_pose(const Matrix& matrix, const Pose& pose, Easel& easel, std::span<NamedRecipe> sprites) {
  std::vector<std::string> origins;
  origins.reserve(matrix.recipes.size());
  for (const PeltRecipe* recipe : matrix.recipes) origins.push_back(recipe->name->position().file);
  auto slot = sprites.begin();
  for (const Palette* palette : matrix.palettes) {
    const Cat cat = cat_of_color(palette->name());
    const std::vector<Recipe> pelts = easel.builder.build(matrix.recipes, *palette, cat);
    for (size_t i = 0; i < pelts.size(); ++i) {
      *slot++ = {matrix_name(matrix.pelt_names[i], *palette, pose), easel.finish(pelts[i], cat), origins[i]};
    }
  }
}

std::vector<NamedRecipe> unspoilt(std::vector<NamedRecipe> sprites) {
  std::erase_if(sprites, [](const NamedRecipe& sprite) { return !sprite.recipe; });
  return sprites;
}

}  // namespace

Portraits::Portraits(const Json& rule, const GameFolder& folder, Sources& sources)
    : folder_(folder), diagnostics_(sources.diagnostics()) {
  diagnostics_.attempt([&] {
    const Json* draw = rule.find("draw");
    if (draw == nullptr || draw->choice({"pelt", "cat"}) == 0) return;
    art_.emplace(folder, sources.folder(rule.at("source")), sources);
  });
}

std::vector<NamedRecipe> Portraits::of_matrix(const Matrix& matrix) {
  std::vector<NamedRecipe> sprites(matrix.size());
  const size_t per_pose = matrix.recipes.size() * matrix.palettes.size();
  const CatFields no_fields;
  MissingColors missing_colors;
  parallel_for(matrix.poses.size(), [&](size_t index) {
    const Pose& pose = *matrix.poses[index];
    Easel easel(folder_, art_, pose, no_fields, missing_colors, diagnostics_);
    describe_pose(matrix, pose, easel, std::span(sprites).subspan(index * per_pose, per_pose));
  });
  missing_colors.report(folder_.palettes, diagnostics_);
  return unspoilt(std::move(sprites));
}

std::vector<NamedRecipe> Portraits::of_list(std::span<const Json> entries) {
  if (entries.empty()) return {};
  const std::string file = entries.front().position().file;
  Diagnostics found;
  const CatFields fields(entries);
  fields.warn_of_mistyped(folder_.recipes, found);
  std::vector<Sitter> sitters = read_sitters(entries, folder_, found);

  const std::vector<Pose>& poses = folder_.sheets.layout().poses;
  std::vector<std::vector<size_t>> by_pose(poses.size());
  for (size_t i = 0; i < sitters.size(); ++i) by_pose[static_cast<size_t>(sitters[i].pose - poses.data())].push_back(i);
  std::vector<NamedRecipe> sprites(sitters.size());
  MissingColors missing_colors;
  parallel_for(poses.size(), [&](size_t index) {
    Easel easel(folder_, art_, poses[index], fields, missing_colors, found);
    for (const size_t i : by_pose[index]) {
      Recipe recipe = easel.draw(sitters[i]);
      sprites[i] = {std::move(sitters[i].id), std::move(recipe), file};
    }
  });
  missing_colors.report(folder_.palettes, found);
  report_folded(found, file, diagnostics_);
  return unspoilt(std::move(sprites));
}

Drawing Portraits::of_one(const Sitter& sitter, std::span<const Json> entries, bool steps) {
  const CatFields fields(entries);
  fields.warn_of_mistyped(folder_.recipes, diagnostics_);
  MissingColors missing_colors;
  Easel easel(folder_, art_, *sitter.pose, fields, missing_colors, diagnostics_);
  Recipe recipe = easel.draw(sitter);
  missing_colors.report(folder_.palettes, diagnostics_);
  if (!recipe || !steps) return {std::move(recipe)};
  if (!easel.living) return lay_out_steps(sitter, nullptr, folder_, easel.builder);
  const Features features = easel.living->features_of(sitter.cat);
  return lay_out_steps(sitter, &features, folder_, easel.builder);
}

}  // namespace spritebake::pelts
