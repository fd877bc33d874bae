// Hides local paths. A preview is meant to be shared, so it must not reveal the folders of the machine that made it.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bake/report.hpp"
#include "base/error.hpp"
#include "project/project.hpp"

namespace spritebake {

/// A path inside the project is shown relative to the project's folder. A source outside the project is shown by the
/// rule key that named it, as in provenance.json. Any other path is cut down to its last name.
class PathHider {
 public:
  /// `inputs` is what the atlas read, if the paths are those of an atlas.
  explicit PathHider(const Project& project, std::span<const Observation> inputs = {});

  std::vector<Diagnostic> hide(std::span<const Diagnostic> diagnostics) const;
  std::string in_path(const std::string& path) const;

 private:
  std::string in_text(std::string_view text) const;
  /// The entry of `shown_` with the longest path that the text starts with, as a whole path or as a parent folder. Null
  /// if there is none.
  const std::pair<const std::string, std::string>* known_start(std::string_view text) const;

  /// What is shown in place of each folder or file. Longer paths come before those that they start with.
  std::map<std::string, std::string, std::greater<>> shown_;
};

}  // namespace spritebake
