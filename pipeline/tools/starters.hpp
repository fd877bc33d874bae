// What `init` gives a new project: a little art of each kind with its rule, and the schemas.
#pragma once

#include <string>
#include <vector>

#include "base/json_text.hpp"

namespace spritebake {

struct StarterFile {
  std::string name;
  std::string bytes;
};

struct Starter {
  /// Named from the art's folder.
  std::vector<StarterFile> files;
  /// The rule's keys besides `$schema` and `kind`.
  JsonMembers keys;
  /// A sprite or an animation that the rule gives.
  std::string sprite;
};

/// `source` is where the files will lie, from the project's folder.
Starter starter_of(std::string_view kind, const std::string& source);

std::vector<StarterFile> schema_files();

}  // namespace spritebake
