#include "kinds/pelts/lint.hpp"

#include <algorithm>

#include "kinds/pelts/lint_colors.hpp"

namespace spritebake::pelts {
namespace {

class FolderLint {
 public:
  FolderLint(const GameFolder& folder, Diagnostics& diagnostics)
      : folder_(folder), palettes_(folder.palettes.names()), report_(diagnostics), colors_(folder.palettes) {
    for (const Pose& pose : folder.sheets.layout().poses) poses_.push_back(pose.name);
  }

  void run() {
    for (const auto& [name, recipe] : folder_.recipes.all()) lint_recipe(recipe);
    colors_.report(report_);
  }

 private:
  void lint_recipe(const PeltRecipe& recipe) {
    // The recipe's own steps are under null.
    std::map<const Exception*, Reach> reaches;
    for (const std::string_view palette : palettes_) {
      for (const std::string_view pose : poses_) {
        Reach& reach = reaches[recipe.winner(palette, pose)];
        reach.wins = true;
        reach.palettes.insert(palette);
      }
    }
    lint_steps(recipe.steps, reaches[nullptr]);
    for (const Exception& exception : recipe.exceptions) {
      Reach& reach = reaches[&exception];
      reach.color_specific = !exception.colors.empty();
      if (!reach.wins) reach.palettes = lint_loser(exception, recipe);
      lint_conditions(exception);
      lint_steps(exception.steps, reach);
    }
  }

  /// For an exception that never wins. Returns the palettes that it matches.
  std::set<std::string_view> lint_loser(const Exception& exception, const PeltRecipe& recipe) {
    std::set<std::string_view> matched;
    std::set<int> rivals;
    for (const std::string_view palette : palettes_) {
      for (const std::string_view pose : poses_) {
        if (!exception.matches(palette, pose)) continue;
        matched.insert(palette);
        rivals.insert(recipe.winner(palette, pose)->place->position().line);
      }
    }
    // One that matches nothing has unknown names in a condition, and is reported there.
    if (rivals.empty()) return matched;
    std::vector<std::string> lines;
    lines.reserve(rivals.size());
    for (const int line : rivals) lines.push_back(std::to_string(line));
    report_.add(exception.place->position(),
                fmt::format("this exception can never win: it is shadowed by the {} {}",
                            lines.size() == 1 ? "one at line" : "ones at lines", join(lines, ", ")),
                "merge or remove it; the first match with two conditions wins, or else the last with one");
    return matched;
  }

  void lint_conditions(const Exception& exception) {
    if (exception.colors.empty() && exception.poses.empty()) {
      report_.add(exception.place->position(), "this exception has no condition, so it matches every cat",
                  R"(give it "colors" or "poses", or move its changes into the recipe)");
    }
    lint_condition(*exception.place, "colors", exception.colors, palettes_);
    lint_condition(*exception.place, "poses", exception.poses, poses_);
  }

  void lint_condition(const Json& exception, std::string_view key, const Words& names, const Words& known) {
    if (names.empty()) return;
    const auto is_known = [&](std::string_view name) {
      return std::find(known.begin(), known.end(), name) != known.end();
    };
    const bool fatal = std::none_of(names.begin(), names.end(), is_known);
    for (const Json& name : exception.at(key).one_or_many()) {
      if (is_known(name.string())) continue;
      report_.add(name.position(),
                  fmt::format("there is no {} {}{}", key == "colors" ? "palette" : "pose", in_quotes(name.string()),
                              fatal ? ", so this exception can never win" : " for this exception to match"),
                  suggest(name.string(), known));
    }
  }

  void lint_steps(const Steps& steps, const Reach& reach) {
    for (const Step& step : steps) {
      for (const Diagnostic& warning : step.warnings) report_.add(warning);
      if (const auto* inner = std::get_if<Steps>(&step.content)) lint_steps(*inner, reach);
      if (const auto* mistake = std::get_if<Diagnostic>(&step.content)) report_.add(*mistake);
      if (const auto* layer = std::get_if<PeltLayer>(&step.content)) lint_pelt_layer(*layer);
      const auto* layer = std::get_if<GroupLayer>(&step.content);
      if (layer != nullptr && layer->color) colors_.add_use(*layer->color, reach);
    }
  }

  void lint_pelt_layer(const PeltLayer& layer) {
    if (!layer.pelt.is_field) {
      report_.attempt([&] { folder_.recipes.require(pelt_key(layer.pelt.text), *layer.pelt.place); });
    }
    if (layer.palette && !layer.palette->is_field) {
      report_.attempt([&] { folder_.palettes.require(layer.palette->text, *layer.palette->place); });
    }
  }

  const GameFolder& folder_;
  Words palettes_;
  Words poses_;
  LintReport report_;
  ColorLint colors_;
};

}  // namespace

void lint_folder(const GameFolder& folder, Diagnostics& diagnostics) { FolderLint(folder, diagnostics).run(); }

}  // namespace spritebake::pelts
