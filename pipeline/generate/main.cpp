#include "base/process.hpp"
#include "cli/program.hpp"
#include "generate/generate.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if even a message cannot be allocated
  using namespace spritebake;
  prepare_process();
  const Command command = generate_command(generate::run_action);
  return run_program({argv, static_cast<size_t>(argc)}, {&command, 1});
}
