#include "exports/json_frames.hpp"

namespace spritebake {

void write_size(JsonWriter& json, Size size) { json.object().member("h", size.h).member("w", size.w).end(); }

void write_rect(JsonWriter& json, const Rect& rect) {
  json.object().member("h", rect.h).member("w", rect.w).member("x", rect.x).member("y", rect.y).end();
}

void write_frame_place(JsonWriter& json, const Manifest::Entry& region) {
  // "frame" has the upright size even for a rotated sprite, because the loader swaps width and height itself.
  write_rect(json.key("frame"), rect_of(region.box.size(), region.place.at));
  json.member("rotated", region.place.rotated);
  write_size(json.key("sourceSize"), region.size);
  write_rect(json.key("spriteSourceSize"), region.box);
  json.member("trimmed", region.box != rect_of(region.size));
}

}  // namespace spritebake
