#include "kinds/sprites/numbered.hpp"

#include <algorithm>
#include <map>

namespace spritebake {
namespace {

using Group = std::vector<const NamedRecipe*>;

std::string_view before_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

std::string_view animation_name(std::string_view prefix) {
  if (!prefix.empty() && std::string_view("_-/ ").find(prefix.back()) != std::string_view::npos)
    prefix.remove_suffix(1);
  return prefix;
}

/// Numbers of any length, compared as text: without leading zeros, the shorter is the smaller.
auto numeric_order(const NamedRecipe* sprite) {
  const std::string_view name = sprite->name;
  std::string_view digits = name.substr(before_number(name).size());
  digits.remove_prefix(std::min(digits.size(), digits.find_first_not_of('0')));
  return std::tuple(digits.size(), digits, name);
}

}  // namespace

Animations numbered_animations(std::span<const NamedRecipe> sprites, int frame_ms, Diagnostics& diagnostics) {
  std::map<std::string_view, Group> by_prefix;
  for (const NamedRecipe& sprite : sprites) {
    const std::string_view prefix = before_number(sprite.name);
    if (prefix.size() < sprite.name.size()) by_prefix[prefix].push_back(&sprite);
  }
  std::map<std::string_view, std::vector<const Group*>> by_name;
  for (auto& [prefix, group] : by_prefix) {
    if (group.size() < 2 || animation_name(prefix).empty()) continue;
    std::sort(group.begin(), group.end(), [](auto* a, auto* b) { return numeric_order(a) < numeric_order(b); });
    by_name[animation_name(prefix)].push_back(&group);
  }

  Animations animations;
  for (const auto& [name, groups] : by_name) {
    if (groups.size() > 1) {
      diagnostics.add({{groups[0]->front()->origin},
                       Severity::advice,
                       fmt::format("its frames and those of {} would both be the animation {}, so neither is",
                                   groups[1]->front()->origin, in_quotes(name)),
                       "name the frames of one animation alike"});
      continue;
    }
    std::vector<Frame>& frames = animations[std::string(name)];
    for (const NamedRecipe* sprite : *groups[0]) frames.push_back({sprite->name, frame_ms});
  }
  return animations;
}

}  // namespace spritebake
