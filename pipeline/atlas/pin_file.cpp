#include "atlas/pin_file.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <map>

#include "atlas/manifest.hpp"
#include "base/bytes.hpp"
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
    if (users[place] > 1) {
      json.member("shared", to_hex(shared_digest(sprite)));
    } else if (sprite.shape && sprite.shape->nests()) {
      json.member("shared", to_hex(sprite.shape->digest));
    }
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

Pins::Pins(std::vector<Entry> entries) : entries_(std::move(entries)) {
  if (std::ranges::adjacent_find(entries_, std::greater_equal(), &Entry::first) != entries_.end()) {
    std::ranges::stable_sort(entries_, {}, &Entry::first);
    entries_.erase(std::ranges::unique(entries_, {}, &Entry::first).begin(), entries_.end());
  }
  size_t length = 0;
  for (const auto& [name, pin] : entries_) length += name.size();
  const auto names = std::make_shared<std::string>();
  names->reserve(length);
  for (auto& [name, pin] : entries_) {
    const size_t start = names->size();
    name = std::string_view(names->append(name)).substr(start);
  }
  names_ = names;
}

std::vector<Pins::Entry>::const_iterator Pins::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(entries_, name, {}, &Entry::first);
  return found != end() && found->first == name ? found : end();
}

std::vector<const Pin*> Pins::of(std::span<const Sprite> sprites) const {
  std::vector<const Pin*> pins(sprites.size());
  auto entry = begin();
  for (size_t i = 0; i < sprites.size() && entry != end();) {
    const int order = entry->first.compare(sprites[i].name);
    if (order == 0) pins[i] = &entry->second;
    if (order <= 0) ++entry;
    if (order >= 0) ++i;
  }
  return pins;
}

std::string stored_pins(const Pins& pins) {
  ByteWriter out;
  out.put(pins.size());
  for (const auto& [name, pin] : pins) {
    out.put(name, pin.page, pin.rect, pin.rotated, pin.shared.has_value());
    if (pin.shared) out.put(*pin.shared);
  }
  return out.take();
}

Pins load_pins(std::string_view stored) {
  if (stored.empty()) return {};
  ByteReader in(stored);
  std::vector<Pins::Entry> entries;
  entries.reserve(std::min(in.get<size_t>(), stored.size()));
  while (!in.done()) {
    const std::string_view name = in.text();
    Pin pin{.page = in.get<int>(), .rect = in.get<Rect>(), .rotated = in.get<bool>()};
    if (in.get<bool>()) pin.shared = in.get<Digest>();
    entries.emplace_back(name, pin);
  }
  return Pins(std::move(entries));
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
  const Json* lines = find_pins(root, folder);
  if (lines == nullptr) return {};
  std::deque<std::string> names;
  std::vector<Pins::Entry> entries;
  for (const Json& line : lines->members()) {
    const auto field = [&](const char* key, int least) { return line.at(key).integer(least, limits::image_side); };
    Pin pin{line.at("page").integer(0, 2 * limits::sprites),
            {field("x", 0), field("y", 0), field("w", 1), field("h", 1)}};
    if (const Json* shared = line.find("shared")) pin.shared = read_digest(*shared);
    if (const Json* rotated = line.find("rotated")) pin.rotated = rotated->boolean();
    // A pin file may spell a name as the file system did, with decomposed accents, so normalise it.
    entries.emplace_back(names.emplace_back(composed(line.key())), pin);
  }
  return Pins(std::move(entries));
}

}  // namespace spritebake
