#include "cli/command.hpp"

namespace spritebake {

std::vector<Command> all_commands() {
  return {
      bake_command(),    //
      status_command(),  //
      check_command(),   //
      verify_command(),  //
      pin_command(),     //
      diff_command(),    //
      render_command(),  //
      init_command(),    //
      clean_command(),
  };
}

}  // namespace spritebake
