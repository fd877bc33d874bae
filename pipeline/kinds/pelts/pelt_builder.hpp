// Translates pelt recipes into the engine's recipes.
#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "kinds/pelts/cat.hpp"
#include "kinds/pelts/cat_fields.hpp"
#include "kinds/pelts/game_folder.hpp"
#include "kinds/pelts/pose_cells.hpp"

namespace spritebake::pelts {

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
  std::vector<Recipe> build(std::span<const PeltRecipe* const> pelts, const Palette& palette, const Cat& cat);
  /// One step alone, of a pelt that the last `build` made for `cat` without a mistake.
  Recipe build_step(const Step& one, const Palette& palette, const Cat& cat);

 private:
  /// A recipe in a palette. A recipe may nest itself in another palette, if an exception ends the descent there.
  using Coat = std::pair<const PeltRecipe*, const Palette*>;

  struct Built {
    /// Null after a mistake.
    Recipe recipe;
    /// The lists on the longest path down from here.
    int height = 0;
    /// Whether a field was read, so that another cat may look different.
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
