// Finds the art that a rule has a prompt for and its source folder lacks.
#pragma once

#include <vector>

#include "cli/generate_command.hpp"
#include "generate/steps.hpp"

namespace spritebake::generate {

enum class Wanted : uint8_t { bases, items, npcs };

/// The tasks that would make it, for the ids in `arguments` or for all. Reports as an error whatever would make a
/// payment useless: a mistake in the rule, an item with no slot, a body that is incomplete or too large to edit.
std::vector<Task> missing_art(Wanted wanted, const GenerateArguments& arguments, const Project& project,
                              Console& console);

}  // namespace spritebake::generate
