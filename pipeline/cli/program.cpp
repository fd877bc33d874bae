// The code that the main functions of spritebake and spritebake-generate share.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/heap.hpp"
#include "base/parallel.hpp"
#include "cli/command.hpp"
#include "cli/generate_command.hpp"
#include "cli/parser.hpp"
#include "image/image.hpp"
#include "kinds/kinds.hpp"
#include "platform/system.hpp"

namespace spritebake {
namespace {

Exit run_command(std::span<char* const> arguments, std::span<const Command> commands, Console& console) {
  try {
    CommonOptions common;
    const Command* command = parse_command_line(arguments, commands, common);
    if (command == nullptr) return Exit::success;
    if (command->is_handed_over) hand_over_to("spritebake-" + command->name, arguments);
    if (const char* target = std::getenv("SPRITEBAKE_SIMD")) use_simd_target(target);
    Project project(system_disk(), all_kinds(), common.project, common.out, common.cache);
    project.memory = common.memory;
    if (command->takes == Takes::project || command->takes == Takes::project_and_json) project.read_settings();
    allow_huge_pages(common.threads, common.memory);
    console.start();
    Exit exit = Exit::failure;
    with_threads(common.threads, [&] { exit = command->run(project, console); });
    return exit;
  } catch (const UsageError& error) {
    console.report(error.diagnostic());
    return Exit::usage;
  } catch (const Error& error) {
    console.report(error.diagnostic());
  } catch (const Interrupted&) {
    console.report({{}, Severity::error, "interrupted", "the next run resumes from here"});
    console.finish();
    exit_interrupted();
  } catch (const std::bad_alloc&) {
    console.report({{}, Severity::error, "out of memory", std::string(remedy_for_memory())});
  } catch (const std::exception& error) {
    console.report({{}, Severity::error, error.what()});
  }
  return Exit::failure;
}

/// Chooses the output format before the arguments are parsed, so that usage errors are reported in that format too.
ResultFormat format_for(std::span<char* const> arguments) {
  const auto has = [&](std::string_view word) { return std::ranges::count(arguments, word) > 0; };
  if (!has("--json")) return ResultFormat::text;
  return has("watch") ? ResultFormat::json_line : ResultFormat::json;
}

}  // namespace

int run_program(std::span<char* const> arguments, std::span<const Command> commands) {
  Console console(format_for(arguments));
  const Exit exit = run_command(arguments, commands, console);
  console.finish();
  return static_cast<int>(std::ferror(stdout) != 0 ? Exit::failure : exit);
}

std::vector<Command> all_commands() {
  std::vector<Command> commands = {bake_command(),   watch_command(), status_command(), check_command(),
                                   verify_command(), pin_command(),   diff_command(),   preview_command(),
                                   pack_command(),   render_command()};
  for (const Kind* kind : all_kinds()) {
    for (const KindCommand& own : kind->commands) commands.push_back(kind_command(own));
  }
  commands.insert(commands.end(),
                  {generate_command(), init_command(), clean_command(), completion_command(), manual_command()});
  return commands;
}

}  // namespace spritebake
