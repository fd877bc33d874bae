// A rule file: the keys that every kind shares, and readers for the values that kinds have in common.
#pragma once

#include <string>

#include "atlas/settings.hpp"
#include "base/json.hpp"
#include "engine/kind.hpp"
#include "engine/sources.hpp"

namespace spritebake {

struct Rule {
  std::string name;
  /// The whole file. Its top-level keys have been checked against the kind's.
  const Json& json;
  const Kind& kind;
  AtlasSettings atlas;
  /// The entries of `export`, by their formats.
  std::map<std::string_view, const Json*> exports;

  bool exports_to(std::string_view format) const { return exports.contains(format); }
};

/// Reads rules/NAME.json. Throws if it has no usable kind, and reports its other mistakes through `sources`.
Rule read_rule(const std::string& name, Kinds kinds, Sources& sources);

/// "#RRGGBB" or "#RRGGBBAA"; anything else is an Error at the value.
Rgba read_color(const Json& value);

}  // namespace spritebake
