// Reads the keys that every rule has.
#pragma once

#include "sources/rule.hpp"

namespace spritebake {

/// Throws if the rule has no usable kind, and reports its other mistakes. `json` outlives the result.
Rule parse_rule(const std::string& name, const Json& json, Kinds kinds, Diagnostics& diagnostics);
/// The same for the file rules/NAME.json, with its variants, which may read images.
Rule read_rule(const std::string& name, Kinds kinds, Sources& sources);

}  // namespace spritebake
