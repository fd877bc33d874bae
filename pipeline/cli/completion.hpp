// Completion scripts for bash, zsh and fish, made from the table of commands.
#pragma once

#include <span>

#include "cli/command.hpp"

namespace spritebake {

/// Has no line end after its last line. Throws a UsageError for another shell.
std::string completion_script(std::string_view shell, std::span<const Command> commands);

}  // namespace spritebake
