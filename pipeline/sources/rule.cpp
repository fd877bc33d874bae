#include "sources/rule.hpp"

#include "base/limits.hpp"

namespace spritebake {

int read_frame_ms(const Json& value) { return value.integer(1, limits::frame_ms); }

Rgba read_color(const Json& value) {
  const std::optional<Rgba> color = parse_color(value.string());
  if (!color) value.fail(in_quotes(value.string()) + " is no colour", R"(write "#RRGGBB" or "#RRGGBBAA")");
  return *color;
}

Effects read_effects(const Json& object, const AtlasSettings& atlas, Diagnostics& diagnostics) {
  constexpr int widest = 64;
  constexpr int farthest = 256;
  const auto entry = [&](std::string_view key, const Words& keys) {
    const Json* value = object.find(key);
    if (value == nullptr) return value;
    if (!value->is_object()) value->fail(in_quotes(key) + " takes an object", R"(write, say, {"color": "#000000"})");
    if (atlas.keeps_hidden_color)
      value->fail(R"(this would replace the colours that "clear_pixels" keeps)", "remove one of the two");
    value->check_keys(keys, diagnostics);
    return value;
  };
  Effects effects;
  if (const Json* value = entry("outline", {"color", "width", "corners"})) {
    Stroke& outline = effects.outline.emplace();
    if (const Json* color = value->find("color")) outline.color = read_color(*color);
    if (const Json* width = value->find("width")) outline.width = width->integer(1, widest);
    if (const Json* corners = value->find("corners")) outline.corners = corners->boolean() ? 1 : 0;
  }
  if (const Json* value = entry("shadow", {"color", "offset", "blur"})) {
    Shadow& shadow = effects.shadow.emplace();
    if (const Json* color = value->find("color")) shadow.color = read_color(*color);
    if (const Json* blur = value->find("blur")) shadow.blur = blur->integer(0, widest);
    if (const Json* offset = value->find("offset")) {
      if (offset->items().size() != 2)
        offset->fail("an offset is a list of two numbers", "write [right, down] in pixels");
      shadow.offset = {offset->items()[0].integer(-farthest, farthest),
                       offset->items()[1].integer(-farthest, farthest)};
    }
  }
  return effects;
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
