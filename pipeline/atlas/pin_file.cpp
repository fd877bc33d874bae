#include "atlas/pin_file.hpp"

#include "atlas/manifest.hpp"
#include "base/json_writer.hpp"
#include "base/limits.hpp"

namespace spritebake {
namespace {

void write_pins(JsonWriter& json, const PinnedLayout& scale) {
  std::map<Place, int> users;
  for (const Place& place : scale.layout.places) ++users[place];
  json.object(JsonWriter::lines);
  for (size_t i = 0; i < scale.sprites.size(); ++i) {
    const Sprite& sprite = scale.sprites[i];
    const Place& place = scale.layout.places[i];
    if (place.page < 0) continue;
    json.key(sprite.name)
        .object()
        .keep_order()
        .member("page", scale.layout.pages[static_cast<size_t>(place.page)].number);
    json.member("x", place.at.x).member("y", place.at.y).member("w", sprite.stored.w).member("h", sprite.stored.h);
    if (place.rotated) json.member("rotated", true);
    if (users[place] > 1) json.member("shared", to_hex(shared_digest(sprite)));
    json.end();
  }
  json.end();
}

const Json* find_pins(const Json& root, std::string_view folder) {
  if (folder.empty()) return &root.at("sprites");
  const Json* scales = root.find("scales");
  return scales == nullptr ? nullptr : scales->find(folder);
}

}  // namespace

Digest shared_digest(const Sprite& sprite) {
  return sprite.maps == Digest{} ? sprite.facts.pixels : hash_of(sprite.facts.pixels, sprite.maps);
}

std::string write_pin_file(std::span<const PinnedLayout> scales) {
  JsonWriter json;
  json.object(JsonWriter::lines).member("format", pin_file_format);
  write_pins(json.key("sprites"), scales.front());
  if (scales.size() > 1) json.key("scales").object(JsonWriter::lines);
  for (const PinnedLayout& scale : scales.subspan(1)) write_pins(json.key(scale.folder), scale);
  return json.take_file();
}

Pins read_pin_file(const Json& root, std::string_view folder) {
  check_format(root, pin_file_format);
  Pins pins;
  const Json* lines = find_pins(root, folder);
  if (lines == nullptr) return pins;
  for (const Json& line : lines->members()) {
    const auto field = [&](const char* key, int least) { return line.at(key).integer(least, limits::image_side); };
    Pin pin{line.at("page").integer(0, 2 * limits::sprites),
            {field("x", 0), field("y", 0), field("w", 1), field("h", 1)}};
    if (const Json* shared = line.find("shared")) pin.shared = read_digest(*shared);
    if (const Json* rotated = line.find("rotated")) pin.rotated = rotated->boolean();
    pins.emplace_hint(pins.end(), composed(line.key()), pin);  // a stored lock may spell names as a disk did
  }
  return pins;
}

}  // namespace spritebake
