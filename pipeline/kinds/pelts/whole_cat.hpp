// Everything that the game draws over and under a cat's pelt, alive or dead, in the game's order.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kinds/pelts/cat_list.hpp"
#include "kinds/pelts/game_folder.hpp"
#include "kinds/pelts/pelt_builder.hpp"

namespace spritebake::pelts {

// What only whole cats read from the game's folder: the tints, the sheets of one block, and the collars' palettes.
// Each file is read when a cat first needs it, so a folder may lack those that no cat uses.

/// All calls are safe from any thread. Those that return a recipe return null after a mistake that has been reported.
class CatArt {
 public:
  CatArt(const GameFolder& folder, SourcePath source, Sources& sources);

  /// The file dicts/NAME.json, or null if it has been reported as unreadable.
  const Json* table(const std::string& name);
  /// The pose on a sheet that has no groups, such as "lineart". `block` counts along its first row.
  Recipe plain(const std::string& sheet, const Pose& pose, int block = 0);

  bool is_collar(std::string_view name) const { return collars_.contains(name); }
  Words collar_names() const { return keys_of(collars_); }
  /// For the names of all accessories, collars among them.
  const Suggester& accessory_suggester() const { return accessory_suggester_; }
  /// `name` is a collar's.
  Recipe collar(const Json& name, const Pose& pose);

 private:
  struct Collar {
    /// The list of its style's colours, under the style's name.
    const Json* style;
    /// Its row in the style's palette.
    int row;
  };

  /// Cut into rows of pixels if `cell` is empty.
  const Sheet* open(const std::string& file, std::optional<Size> cell);

  const GameFolder& folder_;
  SourcePath source_;
  Sources& sources_;
  std::map<std::string, Collar, std::less<>> collars_;
  Suggester accessory_suggester_;
  std::mutex mutex_;
  std::map<std::string, const Json*> tables_;
  std::map<std::string, std::optional<Sheet>> sheets_;
};

struct Feature {
  /// The cat's field that asks for it, or else its sheet.
  std::string_view what;
  /// The cat's word for it; null if it has none.
  const Json* name = nullptr;
  Layer layer;
  /// Whether all that comes before it is drawn over it.
  bool is_below = false;

  /// `cat` is a stack, and so is the result.
  Recipe added_to(const Recipe& cat) const;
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

struct Afterlife;

/// For one pose, on one thread.
class WholeCats {
 public:
  WholeCats(const GameFolder& folder, CatArt& art, const Pose& pose, Diagnostics& diagnostics)
      : folder_(folder), art_(art), pose_(pose), diagnostics_(diagnostics), cells_(folder, pose, diagnostics) {}

  Features features_of(const Cat& cat);

 private:
  void add(std::string_view what, const Json* name, Recipe recipe, Blend mode = Blend::pygame_over);
  void add_tint(const Json& name);
  void add_white();
  void add_second_eye(const Json& name);
  void add_scars(bool missing_parts);
  void add_accessories();
  void read_afterlife();
  void add_afterlife();
  /// A scar or an accessory, with its black lines in the colour of the cat's afterlife.
  Recipe inked(const Recipe& part);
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
  /// Null for a living cat.
  const Afterlife* afterlife_ = nullptr;
  Features features_;
};

}  // namespace spritebake::pelts
