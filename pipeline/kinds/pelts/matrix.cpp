#include "kinds/pelts/matrix.hpp"

#include <algorithm>
#include <map>

#include "kinds/pelts/needed_fields.hpp"

namespace spritebake::pelts {
namespace {

/// Indices of the names chosen on one axis, each with the rule's value that chose it, or null if all were taken.
using Choice = std::map<size_t, const Json*>;

Choice choose(const Json* list, const Words& known, std::string_view noun, Diagnostics& diagnostics) {
  Choice chosen;
  if (list == nullptr || list->one_or_many().empty()) {
    for (size_t index = 0; index < known.size(); ++index) chosen.emplace(index, nullptr);
    return chosen;
  }
  std::map<std::string_view, size_t> indices;
  for (size_t index = 0; index < known.size(); ++index) indices.emplace(known[index], index);
  const Suggester suggester;
  for (const Json& value : list->one_or_many()) {
    diagnostics.attempt([&] {
      const std::string& name = value.string();
      const auto found = indices.find(name);
      if (found == indices.end()) {
        value.fail(fmt::format("unknown {} {}", noun, in_quotes(name)), suggester.among(name, [&] { return known; }));
      }
      chosen.emplace(found->second, &value);
    });
  }
  return chosen;
}

void report_needed_field(const Json& pelt, const Name& field, Diagnostics& diagnostics) {
  diagnostics.error(
      pelt.position(),
      fmt::format("pelt {} cannot be drawn from a colour and a pose alone: it reads the cat's field {} at {}",
                  in_quotes(pelt.string()), in_quotes(field.text), to_string(field.place->position())),
      R"(remove it from "pelts", or list such cats under "cats")");
}

void add_pelts(Matrix& matrix, const Json& rule, const GameFolder& folder, Diagnostics& diagnostics) {
  const Words names = folder.recipes.pelt_names();
  std::vector<Choice::value_type> candidates;
  std::vector<const PeltRecipe*> recipes;
  for (const auto& chosen : choose(rule.find("pelts"), names, "pelt", diagnostics)) {
    diagnostics.attempt([&] {
      const PeltRecipe* recipe = folder.recipes.require(names[chosen.first], rule);
      if (recipe == nullptr) return;
      candidates.push_back(chosen);
      recipes.push_back(recipe);
    });
  }
  const std::vector<const Name*> needed = needed_fields(recipes, folder);
  for (size_t i = 0; i < candidates.size(); ++i) {
    const auto& [index, value] = candidates[i];
    if (needed[i] == nullptr) {
      matrix.pelt_names.push_back(names[index]);
      matrix.recipes.push_back(recipes[i]);
    } else if (value != nullptr) {
      report_needed_field(*value, *needed[i], diagnostics);
    }
  }
}

void add_palettes(Matrix& matrix, const Json& rule, const Palettes& palettes, Diagnostics& diagnostics) {
  const Words names = palettes.names();
  for (const auto& [index, value] : choose(rule.find("colors"), names, "palette", diagnostics)) {
    matrix.palettes.push_back(palettes.find(names[index]));
  }
}

void add_poses(Matrix& matrix, const Json& rule, const std::vector<Pose>& poses, Diagnostics& diagnostics) {
  Words names;
  for (const Pose& pose : poses) names.push_back(pose.name);
  for (const auto& [index, value] : choose(rule.find("poses"), names, "pose", diagnostics)) {
    matrix.poses.push_back(&poses[index]);
  }
}

}  // namespace

std::string matrix_name(std::string_view pelt, const Palette& palette, const Pose& pose) {
  return fmt::format("{}/{}/{}", pelt, palette.name(), pose.name);
}

Matrix read_matrix(const Json& rule, const GameFolder& folder, Diagnostics& diagnostics) {
  Matrix matrix;
  add_pelts(matrix, rule, folder, diagnostics);
  add_palettes(matrix, rule, folder.palettes, diagnostics);
  add_poses(matrix, rule, folder.sheets.layout().poses, diagnostics);
  return matrix;
}

}  // namespace spritebake::pelts
