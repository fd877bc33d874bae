#include "exports/json_frame.hpp"

#include <algorithm>

#include "exports/regions.hpp"

namespace spritebake {

std::string json_extent(Size size) { return fmt::format(R"({{"h": {}, "w": {}}})", size.h, size.w); }

std::string json_rectangle(Rect rect) {
  return fmt::format(R"({{"h": {}, "w": {}, "x": {}, "y": {}}})", rect.h, rect.w, rect.x, rect.y);
}

JsonMembers json_frame(const Manifest::Entry& region) {
  // The frame of a rotated sprite has its upright size too: the loader swaps the sides.
  JsonMembers members = {
      {"frame", json_rectangle(rect_of({region.box.w, region.box.h}, region.place.at))},
      {"rotated", region.place.rotated ? "true" : "false"},
      {"trimmed", region.box == rect_of(region.size) ? "false" : "true"},
      {"spriteSourceSize", json_rectangle(region.box)},
      {"sourceSize", json_extent(region.size)},
  };
  if (const std::optional<Pivot> pivot = region_pivot(region)) {
    members.emplace_back("anchor", fmt::format(R"({{"x": {}, "y": {}}})", pivot->x, pivot->y));
  }
  return members;
}

void refuse_reserved_name(std::string_view engine, std::string_view noun, std::string_view name,
                          const Words& reserved) {
  if (std::ranges::find(reserved, name) == reserved.end()) return;
  throw Error(
      {}, fmt::format("{} cannot load the {} {}, since it keeps that name for itself", engine, noun, in_quotes(name)),
      fmt::format("rename the {}", noun));
}

}  // namespace spritebake
