// Turns the command line into a command whose options are set. The only file that includes CLI11 is behind this one.
#pragma once

#include <span>

#include "cli/command.hpp"

namespace spritebake {

/// The options that commands share.
struct CommonOptions {
  std::string project = ".";
  std::string out;
  std::string cache;
  int threads = 0;
  uint64_t memory = default_memory;
  bool json = false;
};

/// The command's own options, then the shared ones that it takes, whose targets are in `common`.
std::vector<Option> options_of(const Command& command, CommonOptions& common);

/// Null if the line asked for help or the version, which has then been printed. Throws a UsageError.
const Command* parse_command_line(std::span<char* const> arguments, std::span<const Command> commands,
                                  CommonOptions& common);

}  // namespace spritebake
