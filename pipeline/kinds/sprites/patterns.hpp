// A rule's pattern or list of patterns, which remembers those that have matched nothing.
#pragma once

#include "base/json.hpp"
#include "kinds/sprites/glob.hpp"

namespace spritebake {

/// The names that one thing goes by, each split at its slashes. They point into their callers' text.
using Aliases = std::vector<Words>;

class Patterns {
 public:
  explicit Patterns(const Json& value);

  /// The last pattern that matches any alias decides: yes, unless it starts with `!`.
  bool selects(const Aliases& aliases);
  /// `noun` is what they were tried on, and `example` one of those, or empty.
  void warn_of_unmatched(std::string_view noun, std::string_view example, Diagnostics& diagnostics) const;

 private:
  struct Pattern {
    Glob glob;
    const Json* value;
    bool negated;
    bool matched = false;
  };

  std::vector<Pattern> patterns_;
};

}  // namespace spritebake
