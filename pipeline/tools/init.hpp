// `init`: a first rule for a folder of art, or for a little art of our own, with the schemas that editors read.
#pragma once

#include <functional>

#include "base/progress.hpp"
#include "project/project.hpp"

namespace spritebake {

struct InitRequest {
  /// Each of these four may be empty. The folder is named from the current one, and may be a packer's settings file
  /// instead.
  std::string folder;
  std::string kind;
  std::string name;
  /// The packer whose settings are carried over.
  std::string from;
  bool only_schemas = false;
};

struct InitListener {
  Progress& progress;
  /// Hears what was written, a line at a time.
  std::function<void(const std::string&)> print;
  std::function<void(const Diagnostic&)> report;
};

/// Throws a UsageError for a wrong request, and an Error if the rule is there already.
void init(const InitRequest& request, const Project& project, const InitListener& listener);

}  // namespace spritebake
