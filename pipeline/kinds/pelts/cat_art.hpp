// What only whole cats read from the game's folder: the tints, the sheets of one block, and the collars' palettes.
// Each file is read when a cat first needs it, so a folder may lack those that no cat uses.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "kinds/pelts/game_folder.hpp"

namespace spritebake::pelts {

/// All calls are safe from any thread. Those that return a recipe return null after a mistake that has been reported.
class CatArt {
 public:
  CatArt(const GameFolder& folder, SourcePath source, Sources& sources);

  /// The file dicts/NAME.json, or null if it has been reported as unreadable.
  const Json* table(const std::string& name);
  /// The pose on a sheet that has no groups, such as "lineart".
  Recipe plain(const std::string& sheet, const Pose& pose);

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

}  // namespace spritebake::pelts
