#include "kinds/pelts/pelts.hpp"

#include "base/parallel.hpp"
#include "engine/rule.hpp"
#include "kinds/pelts/blending.hpp"
#include "kinds/pelts/lint.hpp"
#include "kinds/pelts/matrix.hpp"
#include "kinds/pelts/pelt_builder.hpp"

namespace spritebake {
namespace pelts {
namespace {

/// Fills `sprites`, which has a slot for each palette and pelt.
void describe_pose(const Matrix& matrix, const Pose& pose, PeltBuilder& builder, std::span<NamedRecipe> sprites) {
  std::vector<std::string> origins;
  origins.reserve(matrix.recipes.size());
  for (const PeltRecipe* recipe : matrix.recipes) origins.push_back(recipe->name->position().file);
  auto slot = sprites.begin();
  for (const Palette* palette : matrix.palettes) {
    std::vector<Recipe> pelts = builder.build(matrix.recipes, *palette, cat_of_color(palette->name()));
    for (size_t i = 0; i < pelts.size(); ++i) {
      *slot++ = {fmt::format("{}/{}/{}", matrix.pelt_names[i], palette->name(), pose.name), std::move(pelts[i]),
                 origins[i]};
    }
  }
}

std::vector<NamedRecipe> describe_matrix(const Matrix& matrix, const GameFolder& folder, Diagnostics& diagnostics) {
  std::vector<NamedRecipe> sprites(matrix.size());
  const size_t per_pose = matrix.recipes.size() * matrix.palettes.size();
  MissingColors missing_colors;
  // Two poses share no cell, so each has a builder to itself and the threads share no memo.
  parallel_for(matrix.poses.size(), [&](size_t index) {
    const Pose& pose = *matrix.poses[index];
    PeltBuilder builder(folder, pose, missing_colors, diagnostics);
    describe_pose(matrix, pose, builder, std::span(sprites).subspan(index * per_pose, per_pose));
  });
  missing_colors.report(folder.palettes, diagnostics);
  std::erase_if(sprites, [](const NamedRecipe& sprite) { return !sprite.recipe; });
  return sprites;
}

Description describe(const Rule& rule, Sources& sources) {
  const Json& source = rule.json.at("source");
  const std::optional<GameFolder> folder = read_game_folder(source, read_blending(rule.json), sources);
  if (!folder) return {};
  const Matrix matrix = read_matrix(rule.json, *folder, sources.diagnostics());
  check_sprite_count(matrix.size(), source.position());
  Description description{.sprites = describe_matrix(matrix, *folder, sources.diagnostics())};
  lint_folder(*folder, sources.diagnostics());
  return description;
}

}  // namespace
}  // namespace pelts

const Kind& pelts_kind() {
  static const Kind kind{"pelts", {"source", "pelts", "colors", "poses", "blending"}, pelts::describe};
  return kind;
}

}  // namespace spritebake
