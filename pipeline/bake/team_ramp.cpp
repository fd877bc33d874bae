#include "kinds/sprites/team_ramp.hpp"

#include <cstdlib>

namespace spritebake {

std::vector<ColorSwap> team_swaps(std::span<const Rgba> keys, const TeamColor& team) {
  const auto mean = [](Rgba color) { return (color.r + color.g + color.b) / 3; };
  const int middle = mean(keys.front());
  std::vector<ColorSwap> swaps;
  swaps.reserve(keys.size());
  for (const Rgba key : keys) {
    const bool is_darker = mean(key) < middle;
    const Rgba end = is_darker ? team.shadow : team.highlight;
    const int span = std::max(is_darker ? middle : 255 - middle, 1);
    const int way = std::abs(mean(key) - middle);
    const auto mix = [&](int from, int to) { return static_cast<uint8_t>((from * (span - way) + to * way) / span); };
    swaps.push_back({key, {mix(team.color.r, end.r), mix(team.color.g, end.g), mix(team.color.b, end.b), 255}});
  }
  return swaps;
}

}  // namespace spritebake
