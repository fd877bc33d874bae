#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/parallel.hpp"
#include "base/process.hpp"
#include "cli/parser.hpp"
#include "image/simd.hpp"
#include "kinds/kinds.hpp"

namespace spritebake {
namespace {

Exit run(std::span<char* const> arguments, Console& console) {
  try {
    CommonOptions common;
    const std::vector<Command> commands = all_commands();
    const Command* command = parse_command_line(arguments, commands, common);
    if (command == nullptr) return Exit::success;
    if (const char* target = std::getenv("SPRITEBAKE_SIMD")) use_simd_target(target);
    const Project project(system_disk(), all_kinds(), common.project, common.out, common.cache);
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
  } catch (const std::exception& error) {
    console.report({{}, Severity::error, error.what()});
  }
  return Exit::failure;
}

}  // namespace
}  // namespace spritebake

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if even a message cannot be allocated
  using namespace spritebake;
  prepare_process();
  catch_interrupts();
  const std::span arguments(argv, static_cast<size_t>(argc));
  // Looked for ahead of the parser, so that wrong usage is reported as JSON too.
  Console console(
      std::any_of(arguments.begin(), arguments.end(), [](std::string_view word) { return word == "--json"; }));
  const Exit exit = run(arguments, console);
  console.finish();
  return static_cast<int>(std::ferror(stdout) != 0 ? Exit::failure : exit);
}
