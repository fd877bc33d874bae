// What the executables' main functions share.
#pragma once

#include <span>

#include "cli/command.hpp"

namespace spritebake {

/// Runs the command that main's arguments name, reports whatever it throws, and returns the exit status.
/// A command that has no `run` is handed over to the executable spritebake-COMMAND.
int run_program(std::span<char* const> arguments, std::span<const Command> commands);

}  // namespace spritebake
