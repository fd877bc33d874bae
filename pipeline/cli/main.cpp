#include "cli/command.hpp"
#include "platform/system.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if even a message cannot be allocated
  using namespace spritebake;
  prepare_process();
  catch_interrupts();
  return run_program({argv, static_cast<size_t>(argc)}, all_commands());
}
