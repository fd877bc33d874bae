#include "sources/rule.hpp"

#include "base/limits.hpp"

namespace spritebake {

int read_frame_ms(const Json& value) { return value.integer(1, limits::frame_ms); }

Rgba read_color(const Json& value) {
  const std::optional<Rgba> color = parse_color(value.string());
  if (!color) value.fail(in_quotes(value.string()) + " is no colour", R"(write "#RRGGBB" or "#RRGGBBAA")");
  return *color;
}

void check_sprite_count(uint64_t count, const Position& where) {
  if (count <= limits::sprites) return;
  throw Error(where,
              fmt::format("this atlas would have {}, past the limit of {}", count_of(count, "sprite"),
                          count_of(limits::sprites, "sprite")),
              "split it into several rules");
}

void check_frame_count(uint64_t count, const Position& where) {
  if (count <= limits::frames) return;
  throw Error(where,
              fmt::format("this atlas's animations would have at least {}, past the limit of {}",
                          count_of(count, "frame"), count_of(limits::frames, "frame")),
              "use fewer animations or variants, or split the atlas into several rules");
}

}  // namespace spritebake
