// Everything that the game draws over a living cat's pelt, in the game's order.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "kinds/pelts/cat.hpp"
#include "kinds/pelts/cat_art.hpp"
#include "kinds/pelts/pose_cells.hpp"

namespace spritebake::pelts {

struct Feature {
  /// The cat's field that asks for it, or else its sheet.
  std::string_view what;
  /// The cat's word for it; null if it has none.
  const Json* name = nullptr;
  Layer layer;
};

struct Features {
  /// Bottom first.
  std::vector<Feature> layers;
  bool reversed = false;
  /// False after a mistake, which has been reported.
  bool complete = true;

  /// Null if the pelt is, or if these are not complete.
  Recipe over(const Recipe& pelt) const;
};

/// For one pose, on one thread.
class LivingCats {
 public:
  LivingCats(const GameFolder& folder, CatArt& art, const Pose& pose, Diagnostics& diagnostics)
      : folder_(folder), art_(art), pose_(pose), diagnostics_(diagnostics), cells_(folder, pose, diagnostics) {}

  Features features_of(const Cat& cat);

 private:
  void add(std::string_view what, const Json* name, Recipe recipe, Blend mode = Blend::pygame_over);
  void add_tint(const Json& name);
  void add_white();
  void add_second_eye(const Json& name);
  void add_scars(bool missing_parts);
  void add_accessories();
  Recipe part(std::string_view sheet, const Json& name);
  Recipe collar(const Json& name);
  bool flag(std::string_view key);
  std::span<const Json> names(std::string_view key) const;
  /// Runs `work`; a mistake in it leaves the cat incomplete.
  template <class Work>
  void attempt(const Work& work) {
    if (!diagnostics_.attempt(work)) features_.complete = false;
  }

  const GameFolder& folder_;
  CatArt& art_;
  const Pose& pose_;
  Diagnostics& diagnostics_;
  PoseCells cells_;
  std::map<std::string_view, Recipe> collars_;
  Cat cat_;
  Features features_;
};

}  // namespace spritebake::pelts
