// The describe and adjust stages: what a kind describes, with the rule's `settings`, `exclude`, `variants` and `rename`
// applied to it, in that order.
#pragma once

#include "sources/rule.hpp"

namespace spritebake {

/// Reports mistakes through `sources`, and describes what it still can. Throws an Error where it cannot go on.
Description describe_and_adjust(Rule rule, Sources& sources);

}  // namespace spritebake
