// Translates ClanGen's pelt recipes into spritebake's recipes.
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

// The errors for recipes and combos that form a cycle or nest too deeply.

/// One member of a cycle. `named_at` is the JSON value in the previous member that refers to this one.
struct Link {
  std::string name;
  const Json* named_at;
};

/// Returns an error that lists the cycle's members. The error is the same wherever the cycle was entered. `things` is a
/// plural noun, such as "recipes".
Error cycle_error(std::vector<Link> cycle, std::string_view things);
Error nesting_error(const Json& place, std::string_view things);

// The leaf images of all pelts in one pose: groups, combos and their recoloured copies. Each is made once.

/// Only one thread may use an instance. Its functions report mistakes, and return null for a cell that a mistake
/// affects.
class PoseCells {
 public:
  PoseCells(const GameFolder& folder, const Pose& pose, Diagnostics& diagnostics)
      : folder_(folder), pose_(pose), diagnostics_(diagnostics) {}

  /// Returns the cell of the group or combo `name` on the layer's sheet. `name` is the layer's `group` with any cat
  /// field resolved, and `place` is where that name is written.
  Recipe group(const GroupLayer& layer, std::string_view name, const Json& place);
  /// Returns the cell of a group or combo on any sheet of white patches. Throws an Error at `name` if no sheet has it.
  Recipe white_patch(const Json& name);
  /// `cell` must not be null.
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
  /// The cached cells of layers whose group is a fixed name and not a cat's field, so that each is looked up once.
  std::unordered_map<const GroupLayer*, Recipe> groups_;
  std::unordered_map<const Json*, Recipe> combos_;
  /// The combos being drawn, outermost first.
  std::vector<Link> open_combos_;
  /// The recoloured copies, keyed by cell and then by the colour's four bytes.
  std::unordered_map<Recipe, std::unordered_map<uint32_t, Recipe>> recolored_;
};

/// Builds pelts in one pose, on one thread. It caches each pelt, so all pelts that nest the same one share a subtree.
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

  /// Returns a recipe of `cat` in each of `pelts`. Every mistake is reported, and the recipe is null for a pelt that
  /// has one.
  std::vector<Recipe> build(std::span<const PeltDefinition* const> pelts, const Palette& palette, const Cat& cat);
  /// Builds one step by itself. The step must belong to a pelt that the last `build` made for `cat` without a mistake.
  Recipe build_step(const Step& one, const Palette& palette, const Cat& cat);

 private:
  /// A pelt recipe paired with a palette. A recipe may nest itself in another palette, if an exception for that palette
  /// ends the recursion.
  using Coat = std::pair<const PeltDefinition*, const Palette*>;

  struct Built {
    /// Null after a mistake.
    Recipe recipe;
    /// The nesting height: the number of step lists on the longest path down from here.
    int height = 0;
    /// Whether a cat's field was read, so that the result may differ for another cat.
    bool personal = false;
  };

  struct OpenCoat {
    Coat coat;
    const Json* named_at;
  };

  // `depth` is the number of step lists that enclose what is being built.
  Built coat(const Coat& wanted, const Json& place, int depth);
  Built list(const Steps& steps, const Palette& palette, int depth);
  Built step(const Step& step, const Palette& palette, int depth);
  Built group_layer(const GroupLayer& layer, const Palette& palette);
  Built pelt_layer(const PeltLayer& layer, const Palette& palette, int depth);
  /// Resolves `name`. Throws an Error if it refers to a field that the cat lacks.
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
  /// The coats that are being built, outermost first.
  std::vector<OpenCoat> open_;
};

}  // namespace spritebake::pelts
