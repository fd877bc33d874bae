#pragma once

#include <string>
#include <string_view>

#include "base/path.hpp"

namespace spritebake {

/// A source file or folder, under its two names.
struct SourcePath {
  /// From the project folder, or absolute, as the rule gave it. Messages use this one.
  std::string path;
  /// From the rule key that named it, as "source/orcs/grunt-1.png". provenance.json uses this one.
  std::string label;

  SourcePath operator/(std::string_view name) const { return {join_path(path, name), join_path(label, name)}; }
};

}  // namespace spritebake
