#include "atlas/lock.hpp"

#include "atlas/manifest.hpp"
#include "base/json_text.hpp"
#include "base/limits.hpp"

namespace spritebake {
namespace {

std::string write_pins(std::span<const Sprite> sprites, const Layout& layout, int depth) {
  std::map<Place, int> users;
  for (const Place& place : layout.places) ++users[place];
  JsonMembers lines;
  for (size_t i = 0; i < sprites.size(); ++i) {
    const Place& place = layout.places[i];
    if (place.page < 0) continue;
    const std::string shared =
        users[place] > 1 ? fmt::format(R"(, "shared": "{}")", to_hex(sprites[i].facts.pixels)) : "";
    lines.emplace_back(sprites[i].name, fmt::format(R"({{"page": {}, "x": {}, "y": {}, "w": {}, "h": {}{}{}}})",
                                                    layout.pages[static_cast<size_t>(place.page)].number, place.at.x,
                                                    place.at.y, sprites[i].stored.w, sprites[i].stored.h,
                                                    place.rotated ? R"(, "rotated": true)" : "", shared));
  }
  return json_object_lines(std::move(lines), depth);
}

const Json* find_pins(const Json& root, std::string_view folder) {
  if (folder.empty()) return &root.at("sprites");
  const Json* scales = root.find("scales");
  return scales == nullptr ? nullptr : scales->find(folder);
}

}  // namespace

std::string write_lock(std::span<const LockedLayout> scales) {
  JsonMembers root = {{"format", std::to_string(lock_format)}};
  root.emplace_back("sprites", write_pins(scales.front().sprites, scales.front().layout, 1));
  JsonMembers further;
  for (const LockedLayout& scale : scales.subspan(1)) {
    further.emplace_back(scale.folder, write_pins(scale.sprites, scale.layout, 2));
  }
  if (!further.empty()) root.emplace_back("scales", json_object_lines(std::move(further), 1));
  return json_object_lines(std::move(root), 0) + "\n";
}

Pins read_lock(const Json& root, std::string_view folder) {
  check_format(root, lock_format);
  Pins pins;
  const Json* lines = find_pins(root, folder);
  if (lines == nullptr) return pins;
  for (const Json& line : lines->members()) {
    const auto field = [&](const char* key, int least) { return line.at(key).integer(least, limits::image_side); };
    Pin pin{line.at("page").integer(0, 2 * limits::sprites),
            {field("x", 0), field("y", 0), field("w", 1), field("h", 1)}};
    if (const Json* shared = line.find("shared")) pin.shared = read_digest(*shared);
    if (const Json* rotated = line.find("rotated")) pin.rotated = rotated->boolean();
    pins.emplace_hint(pins.end(), line.key(), pin);
  }
  return pins;
}

}  // namespace spritebake
