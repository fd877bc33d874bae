// Reads the keys that every rule has.
#pragma once

#include "sources/rule.hpp"

namespace spritebake {

/// Throws if the rule has no usable kind, and reports its other mistakes. `json` outlives the result.
Rule parse_rule(const std::string& name, const Json& json, Kinds kinds, Diagnostics& diagnostics);
/// Like `parse_rule`, but reads the file rules/NAME.json. It also reads the rule's variants, which may load images.
Rule read_rule(const std::string& name, Kinds kinds, Sources& sources);

}  // namespace spritebake
