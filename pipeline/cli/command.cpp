#include "cli/command.hpp"

#include "cli/generate_command.hpp"

namespace spritebake {

std::vector<Command> all_commands() {
  return {
      bake_command(),          //
      watch_command(),         //
      status_command(),        //
      check_command(),         //
      verify_command(),        //
      pin_command(),           //
      diff_command(),          //
      preview_command(),       //
      pack_command(),          //
      render_command(),        //
      hat_animate_command(),   //
      hat_template_command(),  //
      generate_command(),      //
      init_command(),          //
      clean_command(),         //
      completion_command(),    //
      manual_command(),
  };
}

}  // namespace spritebake
