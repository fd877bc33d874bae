// The `generate` command: show the jobs and their cost, ask, and run them.
#pragma once

#include "cli/generate_command.hpp"

namespace spritebake::generate {

Exit run_action(const GenerateArguments& arguments, const Project& project, Console& console);

}  // namespace spritebake::generate
