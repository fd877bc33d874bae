// The leaves of all pelts in one pose: groups, combos and their recoloured copies, each made once.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "kinds/pelts/game_folder.hpp"
#include "kinds/pelts/nesting.hpp"

namespace spritebake::pelts {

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
  Recipe combo(const ComboFile& file, const Json& parts, const Json& place);
  Recipe stack_parts(const ComboFile& file, const Json& parts);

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

}  // namespace spritebake::pelts
