// completion and manual.
#include "cli/completion.hpp"
#include "cli/manual.hpp"

namespace spritebake {
namespace {

Exit print_completion(const std::string& shell, const Project& /*project*/, Console& console) {
  console.print(completion_script(shell, all_commands()));
  return Exit::success;
}

Exit print_manual(const Project& /*project*/, Console& console) {
  console.print(man_page(all_commands()));
  return Exit::success;
}

}  // namespace

Command completion_command() {
  const auto shell = std::make_shared<std::string>();
  return {.name = "completion",
          .summary = "Print a shell's completion script",
          .example = "completion bash",
          .takes = Takes::nothing,
          .options = {{"SHELL", shell.get(), "", "bash, fish or zsh", true}},
          .run = running(print_completion, shell)};
}

Command manual_command() {
  return {.name = "manual",
          .summary = "Print the man page",
          .example = "manual | man -l -",
          .takes = Takes::nothing,
          .run = print_manual};
}

}  // namespace spritebake
