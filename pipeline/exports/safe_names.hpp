// File names and identifiers for names that may hold any text.
//
// A game refers to these, so none is numbered by its place in a list: a new sprite could then take over another's.
// Where names would clash, each gets a tag from its own digest, and the ambiguous spelling belongs to none.
#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace spritebake {

/// A relative path with no ending for each of these distinct names. They are valid and distinct on Linux, macOS and
/// Windows. A name that is such a path already stays as it is.
std::vector<std::string> safe_paths(const Words& names);

/// `prefix`, then the name's runs of ASCII letters and digits, with "_" before each.
std::string identifier_for(std::string_view prefix, std::string_view name);
/// A distinct identifier for each of these distinct names.
std::vector<std::string> safe_identifiers(std::string_view prefix, const Words& names);

}  // namespace spritebake
