// Lists of cats: which pelt, palette and pose each one has, and the mistakes in that.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kinds/pelts/cat.hpp"
#include "kinds/pelts/game_folder.hpp"

namespace spritebake::pelts {

/// A cat that can be drawn. It points into a GameFolder.
struct Sitter {
  std::string id;
  Cat cat;
  const PeltRecipe* pelt = nullptr;
  const Palette* palette = nullptr;
  const Pose* pose = nullptr;
};

/// The items of the list that the rule's value `cats` names.
std::span<const Json> open_cat_list(const Json& cats, Sources& sources);

/// One cat, without its id. The result is empty if a mistake was reported.
std::optional<Sitter> read_sitter(const Json& entry, const GameFolder& folder, Diagnostics& diagnostics);
/// The cats that have no mistake in their id, pelt, palette or pose.
std::vector<Sitter> read_sitters(std::span<const Json> entries, const GameFolder& folder, Diagnostics& diagnostics);

/// Passes on what was found about a list. A fault that many cats share has one cause, such as a renamed patch, so it is
/// reported at the first of them only.
void report_folded(const Diagnostics& found, std::string_view list_file, Diagnostics& diagnostics);

}  // namespace spritebake::pelts
