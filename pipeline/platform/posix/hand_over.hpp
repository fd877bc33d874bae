// Passing the command line to another executable of the same installation.
#pragma once

#include <span>
#include <string>

namespace spritebake {

/// Replaces this process with the executable `name` that lies beside it, so that one kill stops either.
/// `arguments` are main's, the program's name first. Throws an Error if it cannot be started.
[[noreturn]] void hand_over_to(const std::string& name, std::span<char* const> arguments);

}  // namespace spritebake
