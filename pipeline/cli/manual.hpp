// The man page, made from the table of commands.
#pragma once

#include <span>

#include "cli/command.hpp"

namespace spritebake {

/// roff text for section 1, with no line end after its last line.
std::string man_page(std::span<const Command> commands);

}  // namespace spritebake
