#include "kinds/pelts/nesting.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace spritebake::pelts {

Error cycle_error(std::vector<Link> cycle, std::string_view things) {
  const auto by_name = [](const Link& a, const Link& b) { return a.name < b.name; };
  std::rotate(cycle.begin(), std::min_element(cycle.begin(), cycle.end(), by_name), cycle.end());
  std::string chain;
  for (const Link& link : cycle) chain += link.name + " -> ";
  return {cycle.front().named_at->position(), fmt::format("a cycle of {}: {}{}", things, chain, cycle.front().name),
          "remove one link of the chain, such as this one"};
}

Error nesting_error(const Json& place, std::string_view things) {
  return {place.position(), fmt::format("{} are nested deeper than the limit of {}", things, limits::nesting),
          "list the layers side by side instead of one inside another"};
}

}  // namespace spritebake::pelts
