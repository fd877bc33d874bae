// The `init` command. It writes a first rule, either for an existing folder of art or for our own starter art.
// It also writes the JSON schemas that editors read.
#pragma once

#include <functional>

#include "base/progress.hpp"
#include "project/project.hpp"

namespace spritebake {

struct InitRequest {
  /// Any of the four strings may be empty. `folder` is relative to the current folder, and may name a packer's settings
  /// file instead.
  std::string folder;
  std::string kind;
  std::string name;
  /// The packer whose settings are carried over.
  std::string from;
  bool only_schemas = false;
};

struct InitListener {
  Progress& progress;
  /// Is called with each line of text that says what was written.
  std::function<void(const std::string&)> print;
  std::function<void(const Diagnostic&)> report;
};

/// Throws a UsageError for a wrong request, and an Error if the rule is there already.
void init(const InitRequest& request, const Project& project, const InitListener& listener);

}  // namespace spritebake
