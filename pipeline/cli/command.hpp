// Describes each command as data. The argument parser and the help text are generated from these descriptions.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "cli/console.hpp"
#include "project/project.hpp"
#include "sources/kind.hpp"

namespace spritebake {

enum class Exit : int { success = 0, failure = 1, usage = 2 };

struct Option {
  /// "--flag" or "-j,--jobs" for an option, or a word such as "NAME" for a positional argument.
  std::string names;
  /// The variable that receives the value. Its type decides how the value is parsed: a bool is a flag, an int is 0 or
  /// more, and a uint64_t is a size such as "64M".
  std::variant<bool*, int*, uint64_t*, std::string*, std::vector<std::string>*> target;
  /// The placeholder for the option's value in the help text, such as "FILE".
  std::string value;
  std::string help;
  bool required = false;

  /// Whether the option's value names a file or a folder.
  bool takes_path() const {
    const Words kinds = {"FILE", "DIR", "PROJECT", "FOLDER", "OUT_A", "OUT_B", "IN"};
    return std::ranges::count(kinds, names.starts_with('-') ? value : names) > 0;
  }
};

inline Option atlas_names(std::vector<std::string>& names) {
  return {"NAME", &names, "", "Atlases, by the name of their rule (default: all)"};
}

inline Option memory_option(uint64_t& memory) {
  return {"--memory", &memory, "SIZE", "The budget for pixels kept in memory (default: 512M)"};
}

/// The common options that a command accepts besides its own.
enum class Takes : uint8_t {
  nothing,
  project,           ///< -C, --out, --cache, -j and --memory
  project_and_json,  ///< those and --json
  json,
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  Takes takes = Takes::project_and_json;
  /// Each option's `target` points into an object that `run` keeps alive.
  std::vector<Option> options;
  std::function<Exit(const Project&, Console&)> run;
  /// Whether the program spritebake-NAME does the work, in place of `run`.
  bool is_handed_over = false;
};

/// Makes a command's `run` callback, which calls `function` with the arguments that the options have filled in.
template <class Arguments>
auto running(Exit (*function)(const Arguments&, const Project&, Console&), std::shared_ptr<Arguments> arguments) {
  return [=](const Project& project, Console& console) { return function(*arguments, project, console); };
}

Command bake_command();
Command status_command();
Command check_command();
Command verify_command();
Command pin_command();
Command diff_command();
Command watch_command();
Command preview_command();
Command pack_command();
Command render_command();
Command kind_command(const KindCommand& own);
Command clean_command();
Command init_command();
Command completion_command();
Command manual_command();

/// Returns every command, in the order in which the help lists them.
std::vector<Command> all_commands();

/// Runs the command that main's arguments name, reports whatever it throws, and returns the exit status.
/// A command with `is_handed_over` runs in the executable spritebake-COMMAND instead.
int run_program(std::span<char* const> arguments, std::span<const Command> commands);

}  // namespace spritebake
