// Files that cmake/embed.cmake builds into the program.
#pragma once

#include <span>
#include <string_view>

namespace spritebake {

struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;
};

}  // namespace spritebake
