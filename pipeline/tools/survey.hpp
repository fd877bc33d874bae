// What kind of rule suits a folder of art that is already there, and the keys that such a rule needs.
#pragma once

#include <string>
#include <vector>

#include "base/json_text.hpp"
#include "engine/progress.hpp"
#include "engine/project.hpp"

namespace spritebake {

class Survey {
 public:
  /// `source` is the folder as a rule would name it. Throws an Error if it cannot be listed.
  Survey(const Project& project, std::string source, Progress& progress);

  /// "sprites" unless the files' names or sizes are clearly those of another kind.
  std::string_view likely_kind() const;
  /// A rule's keys besides `$schema` and `kind`.
  JsonMembers keys_for(std::string_view kind) const;

 private:
  bool holds_hats() const;
  bool holds_formulas() const;
  std::string path_of(const std::string& file) const;

  const Project& project_;
  std::string source_;
  /// From the folder, sorted.
  std::vector<std::string> files_;
  std::vector<std::string> images_;
};

/// How a rule of the project names `folder`, which is a path from the current folder.
std::string path_from_project(const Project& project, const std::string& folder);

}  // namespace spritebake
