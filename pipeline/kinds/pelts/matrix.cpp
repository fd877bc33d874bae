#include "kinds/pelts/matrix.hpp"

#include <map>
#include <set>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "kinds/pelts/cat_list.hpp"

namespace spritebake::pelts {
namespace {

// Finds the pelts that cannot be drawn from a colour and a pose alone, such as torties.

/// Follows what one cat in one pose would draw. It keeps a list of work, since nothing has bounded the nesting yet.
class FieldSearch {
 public:
  FieldSearch(const GameFolder& folder, std::string_view color, std::string_view pose)
      : folder_(folder), color_(color), pose_(pose), cat_(cat_of_color(color)) {}

  const Name* first_absent(const PeltDefinition& pelt) {
    const Name* absent = search(pelt.steps_for(color_, pose_), color_);
    while (absent == nullptr && !waiting_.empty()) {
      const auto [recipe, palette] = waiting_.back();
      waiting_.pop_back();
      absent = search(recipe->steps_for(palette, pose_), palette);
    }
    // What a fruitless search has seen is harmless, and the next pelt can skip it.
    if (absent != nullptr) seen_.clear();
    waiting_.clear();
    return absent;
  }

 private:
  using Coat = std::pair<const PeltDefinition*, std::string_view>;

  const Name* search(const Steps& steps, std::string_view palette) {
    for (const Step& step : steps) {
      const Name* absent =
          std::visit([&](const auto& content) { return this->search(content, palette); }, step.content);
      if (absent != nullptr) return absent;
    }
    return nullptr;
  }

  const Name* search(const GroupLayer& layer, std::string_view /*palette*/) const {
    return absent_of(layer.group, layer.color);
  }

  const Name* search(const PeltLayer& layer, std::string_view palette) {
    if (const Name* absent = absent_of(layer.pelt, layer.palette)) return absent;
    const Coat inner{folder_.recipes.find(pelt_key(cat_.resolve(layer.pelt))),
                     layer.palette ? cat_.resolve(*layer.palette) : palette};
    if (inner.first != nullptr && seen_.insert(inner).second) waiting_.push_back(inner);
    return nullptr;
  }

  static const Name* search(const Diagnostic& /*mistake*/, std::string_view /*palette*/) { return nullptr; }

  const Name* absent_of(const Name& first, const std::optional<Name>& second) const {
    const auto is_absent = [&](const Name& name) { return name.is_field && name.text != "colour"; };
    if (is_absent(first)) return &first;
    return second && is_absent(*second) ? &*second : nullptr;
  }

  const GameFolder& folder_;
  std::string_view color_;
  std::string_view pose_;
  Cat cat_;
  std::set<Coat> seen_;
  std::vector<Coat> waiting_;
};

/// For each of `pelts`, a field other than "colour" that it reads in some palette and pose, or null if it reads none.
/// Nested recipes count; layers that are never drawn do not. It reads no image and reports no mistake.
std::vector<const Name*> needed_fields(std::span<const PeltDefinition* const> pelts, const GameFolder& folder) {
  std::vector<const Name*> needed(pelts.size());
  for (const std::string_view color : folder.palettes.names()) {
    for (const Pose& pose : folder.sheets.layout().poses) {
      FieldSearch search(folder, color, pose.name);
      for (size_t i = 0; i < pelts.size(); ++i) {
        if (needed[i] == nullptr) needed[i] = search.first_absent(*pelts[i]);
      }
    }
  }
  return needed;
}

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
  std::vector<const PeltDefinition*> recipes;
  for (const auto& chosen : choose(rule.find("pelts"), names, "pelt", diagnostics)) {
    diagnostics.attempt([&] {
      const PeltDefinition* recipe = folder.recipes.require(names[chosen.first], rule);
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
