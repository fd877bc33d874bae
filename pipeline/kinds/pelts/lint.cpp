#include "kinds/pelts/lint.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <variant>

#include "base/error.hpp"
#include "kinds/pelts/pelt_definition.hpp"

namespace spritebake::pelts {
namespace {

// Where the linter's findings go.

/// Keeps quiet about the places that drawing has complained of, so that a mistake is reported once.
class LintReport {
 public:
  explicit LintReport(Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    for (const Diagnostic& found : diagnostics.sorted()) reported_.insert(found.position);
  }

  bool has_errors() const { return diagnostics_.has_errors(); }
  bool was_reported(const Position& place) const { return reported_.contains(place); }

  /// Whatever its severity, it becomes lint.
  void add(const Diagnostic& finding) { add(finding.position, finding.message, finding.note); }
  void add(const Position& place, const std::string& message, const std::string& note) {
    if (!was_reported(place)) diagnostics_.add({place, Severity::lint, message, note});
  }

  /// Runs `work`, and adds the Error that it throws, if any.
  template <class Work>
  void attempt(const Work& work) {
    try {
      work();
    } catch (const Error& mistake) {
      add(mistake.diagnostic());
    }
  }

 private:
  Diagnostics& diagnostics_;
  std::set<Position> reported_;
};

// Compares the colours that recipes name with those that palettes hold.

/// When a recipe's own steps, or those of an exception, apply.
struct Reach {
  /// The palettes in which they are drawn or, if they never are, for which they were written.
  std::set<std::string_view> palettes;
  bool wins = false;
  /// Whether they belong to an exception with "colors".
  bool color_specific = false;
};

class ColorLint {
 public:
  explicit ColorLint(const Palettes& palettes) : palettes_(palettes) {}

  void add_use(const Name& color, const Reach& reach);
  void report(LintReport& report) const;

 private:
  /// One place in a recipe that names a colour.
  struct Use {
    std::set<std::string_view> lacking;
    bool wins = false;
    /// Whether it is drawn without a condition on the palette, so that every palette should have the colour.
    bool general = false;
  };
  using Uses = std::map<const Json*, Use>;

  std::set<std::string_view> palettes_without(std::string_view color) const;
  void report_used(std::string_view color, const Uses& uses, LintReport& report) const;
  void report_unused(LintReport& report) const;
  Diagnostic gap(std::string_view color, const std::set<std::string_view>& lacking) const;

  const Palettes& palettes_;
  std::map<std::string_view, Uses> uses_;
  /// A cat's field may name any colour.
  bool reads_field_ = false;
};

void ColorLint::add_use(const Name& color, const Reach& reach) {
  reads_field_ = reads_field_ || color.is_field;
  if (color.is_field) return;
  Use& use = uses_[color.text][color.place];
  // A layer that is drawn answers only for the palettes that it is drawn in.
  if (use.wins && !reach.wins) return;
  if (reach.wins && !use.wins) use.lacking.clear();
  use.wins = reach.wins;
  use.general = use.general || (reach.wins && !reach.color_specific);
  for (const std::string_view palette : reach.palettes) {
    if (!palettes_.find(palette)->has(color.text)) use.lacking.insert(palette);
  }
}

void ColorLint::report(LintReport& report) const {
  for (const auto& [color, uses] : uses_) report_used(color, uses, report);
  // What could not be read or was mistyped may be the very layer that uses a colour.
  if (!reads_field_ && !report.has_errors()) report_unused(report);
}

std::set<std::string_view> ColorLint::palettes_without(std::string_view color) const {
  std::set<std::string_view> lacking;
  for (const std::string_view palette : palettes_.names()) {
    if (!palettes_.find(palette)->has(color)) lacking.insert(palette);
  }
  return lacking;
}

void ColorLint::report_used(std::string_view color, const Uses& uses, LintReport& report) const {
  const std::set<std::string_view> lacking = palettes_without(color);
  if (lacking.empty()) return;
  const bool general = std::any_of(uses.begin(), uses.end(), [](const auto& use) { return use.second.general; });
  if (general && lacking.size() < palettes_.names().size()) {
    const auto is_reported = [&](const auto& use) { return report.was_reported(use.first->position()); };
    if (std::any_of(uses.begin(), uses.end(), is_reported)) return;
    std::set<Position> places;
    for (const auto& [place, use] : uses) {
      if (use.general) places.insert(place->position());
    }
    Diagnostic finding = gap(color, lacking);
    finding.note += "; it is used at " + to_string(*places.begin());
    report.add(finding);
    return;
  }
  for (const auto& [place, use] : uses) {
    if (use.lacking.empty()) continue;
    Diagnostic finding = missing_color(place->position(), color, use.lacking, palettes_);
    if (!use.wins) finding.message += "; that is no error only because this is never drawn";
    report.add(finding);
  }
}

void ColorLint::report_unused(LintReport& report) const {
  const Words names = palettes_.names();
  std::map<std::string_view, const Json*> first_of;
  for (const std::string_view palette : names) {
    for (const Json& color : palettes_.find(palette)->json().members()) {
      if (!color.is_string() || uses_.contains(color.key())) continue;
      const Json*& first = first_of[color.key()];
      if (first == nullptr || color.position() < first->position()) first = &color;
    }
  }
  for (const auto& [color, first] : first_of) {
    const std::set<std::string_view> lacking = palettes_without(color);
    const size_t holders = names.size() - lacking.size();
    report.add(first->key_position(), fmt::format("the colour {} is unused: no recipe draws with it", in_quotes(color)),
               fmt::format("name it in a layer, or remove it from {}", count_of(holders, "palette")));
    // A stray colour in a few palettes is their mistake, and not one of all the others.
    if (!lacking.empty() && lacking.size() < holders) report.add(gap(color, lacking));
  }
}

Diagnostic ColorLint::gap(std::string_view color, const std::set<std::string_view>& lacking) const {
  Diagnostic finding =
      missing_color(palettes_.find(*lacking.begin())->json().key_position(), color, lacking, palettes_);
  finding.message += ", which the others have";
  return finding;
}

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
  void lint_recipe(const PeltDefinition& recipe) {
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
  std::set<std::string_view> lint_loser(const Exception& exception, const PeltDefinition& recipe) {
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
