// Translates pelt recipes into the engine's recipes.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/json.hpp"
#include "kinds/pelts/cat_list.hpp"
#include "kinds/pelts/game_folder.hpp"

namespace spritebake::pelts {

// The errors for things that name one another without end: recipes, and combos.

/// One member of a cycle, and the value in the member before it that names this one.
struct Link {
  std::string name;
  const Json* named_at;
};

/// Shows the chain. The error is the same wherever the cycle was entered. `things` is a plural, as "recipes".
Error cycle_error(std::vector<Link> cycle, std::string_view things);
Error nesting_error(const Json& place, std::string_view things);

// The leaves of all pelts in one pose: groups, combos and their recoloured copies, each made once.

/// For one thread. It reports mistakes, and returns null for what they spoil.
class PoseCells {
 public:
  PoseCells(const GameFolder& folder, const Pose& pose, Diagnostics& diagnostics)
      : folder_(folder), pose_(pose), diagnostics_(diagnostics) {}

  /// The group or combo `name` on the layer's sheet. `name` is what the layer's `group` stands for, and
  /// `place` is where it is written.
  Recipe group(const GroupLayer& layer, std::string_view name, const Json& place);
  /// A group or combo on any sheet of white patches. Throws an Error at `name` if there is none.
  Recipe white_patch(const Json& name);
  /// `cell` is not null.
  Recipe recolored(const Recipe& cell, Rgba color);

 private:
  Recipe look_up(const GroupLayer& layer, std::string_view name, const Json& place);
  Recipe patch(const ComboFile& file, std::span<const std::string_view> sheets, std::string_view name,
               const Json& place);
  Recipe part_on_named_sheet(const ComboFile& file, const Json& part);
  Recipe combo(const ComboFile& file, const ComboFile::Combo& entry, const Json& place);
  Recipe stack_parts(const ComboFile& file, const ComboFile::Combo& entry);

  const GameFolder& folder_;
  const Pose& pose_;
  Diagnostics& diagnostics_;
  /// Layers whose group is no field, so that their names are looked up once.
  std::unordered_map<const GroupLayer*, Recipe> groups_;
  std::unordered_map<const Json*, Recipe> combos_;
  /// The combos being drawn, outermost first.
  std::vector<Link> open_combos_;
  /// By cell, then by the colour's four bytes.
  std::unordered_map<Recipe, std::unordered_map<uint32_t, Recipe>> recolored_;
};

/// Builds pelts in one pose, on one thread. It remembers each pelt, so all that nest it share one subtree.
class PeltBuilder {
 public:
  PeltBuilder(const GameFolder& folder, const Pose& pose, const CatFields& fields, MissingColors& missing_colors,
              Diagnostics& diagnostics)
      : folder_(folder),
        pose_(pose),
        fields_(fields),
        missing_colors_(missing_colors),
        diagnostics_(diagnostics),
        cells_(folder, pose, diagnostics) {}

  /// What `cat` looks like in each of `pelts`. Every mistake on the way is reported, and a pelt that has one is null.
  std::vector<Recipe> build(std::span<const PeltDefinition* const> pelts, const Palette& palette, const Cat& cat);
  /// One step alone, of a pelt that the last `build` made for `cat` without a mistake.
  Recipe build_step(const Step& one, const Palette& palette, const Cat& cat);

 private:
  /// A recipe in a palette. A recipe may nest itself in another palette, if an exception ends the descent there.
  using Coat = std::pair<const PeltDefinition*, const Palette*>;

  struct Built {
    /// Null after a mistake.
    Recipe recipe;
    /// The lists on the longest path down from here.
    int height = 0;
    /// Whether a field was read, so that another cat may come out differently.
    bool personal = false;
  };

  struct OpenCoat {
    Coat coat;
    const Json* named_at;
  };

  // `depth` counts the lists around what is being built.
  Built coat(const Coat& wanted, const Json& place, int depth);
  Built list(const Steps& steps, const Palette& palette, int depth);
  Built step(const Step& step, const Palette& palette, int depth);
  Built group_layer(const GroupLayer& layer, const Palette& palette);
  Built pelt_layer(const PeltLayer& layer, const Palette& palette, int depth);
  /// What `name` stands for. Throws an Error if it is a field that the cat lacks.
  std::string_view require(const Name& name) const;
  void refuse_cycle(const Coat& wanted, const Json& place) const;

  const GameFolder& folder_;
  const Pose& pose_;
  const CatFields& fields_;
  MissingColors& missing_colors_;
  Diagnostics& diagnostics_;
  PoseCells cells_;
  const Cat* cat_ = nullptr;
  std::map<Coat, Built> for_any_cat_;
  std::map<Coat, Built> for_this_cat_;
  /// Outermost first.
  std::vector<OpenCoat> open_;
};

}  // namespace spritebake::pelts
