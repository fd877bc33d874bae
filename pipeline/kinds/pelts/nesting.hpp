// The errors for things that name one another without end: recipes, and combos.
#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"

namespace spritebake::pelts {

/// One member of a cycle, and the value in the member before it that names this one.
struct Link {
  std::string name;
  const Json* named_at;
};

/// Shows the chain. The error is the same wherever the cycle was entered. `things` is a plural, as "recipes".
Error cycle_error(std::vector<Link> cycle, std::string_view things);
Error nesting_error(const Json& place, std::string_view things);

}  // namespace spritebake::pelts
