#include "kinds/characters/look.hpp"

#include <algorithm>
#include <climits>

#include "base/json_text.hpp"
#include "engine/rule.hpp"
#include "kinds/characters/crowd.hpp"

namespace spritebake::characters {
namespace {

bool is_base_garment(std::string_view id) { return id == tee_id || id == shorts_id; }

/// West is a copy of the east row. Each sprite is a frame of one walk at most, so the limit on sprites bounds the
/// frames too.
size_t sprites_of_a_look(const BodyFiles& body) {
  size_t count = 1 + static_cast<size_t>(body.layout.walk(Direction::east));
  for (const int walk : body.layout.walks) count += 1 + static_cast<size_t>(walk);
  return count;
}

}  // namespace

LookReader::LookReader(const Json& rule, const Wardrobe& wardrobe, std::span<const BodyFiles> bodies,
                       Diagnostics& diagnostics)
    : rule_(rule),
      wardrobe_(wardrobe),
      bodies_(bodies),
      diagnostics_(diagnostics),
      base_colors_{{tee_id, white_pixel}, {shorts_id, {128, 128, 128, 255}}},
      item_suggesters_(bodies.size()) {
  const Json* colors = rule.find("base_colors");
  if (colors == nullptr) return;
  diagnostics.attempt([&] {
    colors->check_keys({tee_id, shorts_id}, diagnostics);
    for (auto& [id, color] : base_colors_) {
      if (const Json* value = colors->find(id)) color = read_color(*value);
    }
  });
}

const BodyFiles& LookReader::read_body(const Json& value) const {
  const std::string& name = value.string();
  const auto found = std::ranges::lower_bound(bodies_, name, {}, &BodyFiles::name);
  if (found != bodies_.end() && found->name == name) return *found;
  if (wardrobe_.bodies.contains(name)) {
    value.fail(fmt::format("the body {} has no frames yet", in_quotes(name)), "make them with `spritebake generate`");
  }
  const auto names = [&] {
    Words all;
    for (const BodyFiles& body : bodies_) all.push_back(body.name);
    return all;
  };
  value.fail(R"("body" cannot be )" + in_quotes(name), body_suggester_.among(name, names));
}

void LookReader::read_worn(const Json& item, Look& look) const {
  const std::string& id = item.key();
  if (!is_base_garment(id) && !std::ranges::binary_search(look.body->items, id, {}, &ItemFiles::id)) {
    const auto owned = [&] {
      Words ids = {tee_id, shorts_id};
      for (const ItemFiles& files : look.body->items) ids.push_back(files.id);
      return ids;
    };
    const Suggester& suggester = item_suggesters_[static_cast<size_t>(look.body - bodies_.data())];
    throw Error(item.key_position(),
                fmt::format("the body {} has no item {}", in_quotes(look.body->name), in_quotes(id)),
                wardrobe_.items.contains(id) ? "generate it for this body first" : suggester.among(id, owned));
  }
  for (const auto& [other, color] : look.wear) {
    if (is_base_garment(id) || is_base_garment(other) || wardrobe_.slot_of(other) != wardrobe_.slot_of(id)) continue;
    throw Error(
        item.key_position(),
        fmt::format("{} and {} are both in the slot {}", in_quotes(other), in_quotes(id), wardrobe_.slot_of(id)),
        R"(wear one of them, or give one a slot of its own under "slots" and "items")");
  }
  look.wear[id] = read_color(item);
}

Look LookReader::read(const Json& value) const {
  value.check_keys({"body", "skin", "wear"}, diagnostics_);
  Look look{.body = &read_body(value.at("body")), .wear = base_colors_};
  if (!wardrobe_.skin_tones.empty()) look.skin = wardrobe_.skin_tones.front();
  if (const Json* skin = value.find("skin")) diagnostics_.attempt([&] { look.skin = read_color(*skin); });
  if (const Json* wear = value.find("wear")) {
    for (const Json& item : wear->members()) diagnostics_.attempt([&] { read_worn(item, look); });
  }
  return look;
}

void LookReader::add_crowd(const Json& crowd, Looks& looks) const {
  if (!crowd.is_number()) crowd.check_keys({"count", "seed"}, diagnostics_);
  const Json& count_value = crowd.is_number() ? crowd : crowd.at("count");
  const Json* seed = crowd.is_number() ? nullptr : crowd.find("seed");
  const int count = count_value.integer(0, INT_MAX);
  size_t most_sprites = 0;
  for (const BodyFiles& body : bodies_) most_sprites = std::max(most_sprites, sprites_of_a_look(body));
  check_sprite_count(static_cast<size_t>(count) * most_sprites, count_value.position());
  if (bodies_.empty() || wardrobe_.palette.empty() || wardrobe_.skin_tones.empty()) return;
  for (int number = 0; number < count; ++number) {
    const std::string name = fmt::format("crowd/{}", number);
    const Look look = random_look(wardrobe_, bodies_, seed == nullptr ? 0 : seed->integer(INT_MIN, INT_MAX), number);
    if (!looks.emplace(name, look).second)
      crowd.fail("the crowd and a look would both be named " + in_quotes(name), "rename the look");
  }
}

Looks LookReader::read_all() const {
  Looks looks;
  if (const Json* named = rule_.find("looks")) {
    diagnostics_.attempt([&] {
      for (const Json& look : named->members()) diagnostics_.attempt([&] { looks[look.key()] = read(look); });
    });
  }
  if (const Json* crowd = rule_.find("crowd")) diagnostics_.attempt([&] { add_crowd(*crowd, looks); });
  size_t sprites = 0;
  for (const auto& [name, look] : looks) sprites += sprites_of_a_look(*look.body);
  check_sprite_count(sprites, rule_.position());
  return looks;
}

std::string to_json(const Colors& colors) {
  JsonMembers members;
  for (const auto& [id, color] : colors) members.emplace_back(id, json_string(to_hex(color)));
  return json_object(std::move(members));
}

std::string to_json(const Look& look) {
  return json_object(
      {{"body", json_string(look.body->name)}, {"skin", json_string(to_hex(look.skin))}, {"wear", to_json(look.wear)}});
}

}  // namespace spritebake::characters
