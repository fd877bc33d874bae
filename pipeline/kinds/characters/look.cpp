#include "kinds/characters/look.hpp"

#include <algorithm>
#include <climits>

#include "runtime/spritebake_look.hpp"
#include "sources/rule.hpp"

namespace spritebake::characters {
namespace {

// Random looks that stay as they are when the wardrobe grows.

// Each choice goes to the candidate with the lowest hash (rendezvous hashing). So a new item or colour changes only the
// looks that pick it. Drawing indices from a random generator would change nearly all looks.
/// Returns member `number` of a crowd. It has a random body and skin tone, and in each slot a random item or none, in
/// colours of the palette. There must be at least one body, skin tone and colour.
Look random_look(const Wardrobe& wardrobe, std::span<const BodyFiles> bodies, int seed, int number) {
  const auto lot = [&](std::string_view choice, std::string_view candidate) {
    return hash_bytes(fmt::format("{} {} {} {}", seed, number, choice, candidate));
  };
  const auto pick_color = [&](std::string_view choice, const std::vector<Rgba>& colors) {
    return std::ranges::min(colors, {}, [&](Rgba color) { return lot(choice, to_hex(color)); });
  };
  Look look{&*std::ranges::min_element(bodies, {}, [&](const BodyFiles& body) { return lot("body", body.name); }),
            pick_color("skin", wardrobe.skin_tones)};
  for (const char* garment : {tee_id, shorts_id}) look.wear[garment] = pick_color(garment, wardrobe.palette);
  for (const std::string& slot : wardrobe.slots) {
    std::string_view chosen;  // none
    for (const ItemFiles& item : look.body->items) {
      if (wardrobe.slot_of(item.id) == slot && lot(slot, item.id) < lot(slot, chosen)) chosen = item.id;
    }
    if (!chosen.empty()) look.wear[std::string(chosen)] = pick_color(slot, wardrobe.palette);
  }
  return look;
}

bool is_base_garment(std::string_view id) { return id == tee_id || id == shorts_id; }

/// Counts the sprites of one look. Each sprite is a frame of at most one animation, so the limit on sprites bounds the
/// frames too.
size_t sprites_of_a_look(const BodyFiles& body, const Motion& motion) {
  size_t count = 0;
  for (const Direction direction : motion.directions) {
    for (size_t move = 0; move < motion.moves.size(); ++move)
      count += static_cast<size_t>(shown_length(body.layout, direction, move));
  }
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
  if (!wardrobe_.has_own_colors(id)) {
    if (item.is_boolean())
      item.fail("this item takes a colour", R"(write one such as "#c03030", or give the item "colors": "own")");
    look.wear[id] = read_color(item);
    return;
  }
  if (!item.is_boolean()) item.fail("this item has its own colours", "write true");
  if (item.boolean()) look.wear[id] = white_pixel;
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
  for (const BodyFiles& body : bodies_)
    most_sprites = std::max(most_sprites, sprites_of_a_look(body, wardrobe_.motion));
  check_sprite_count(static_cast<uint64_t>(count) * most_sprites, count_value.position());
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
  for (const auto& [name, look] : looks) sprites += sprites_of_a_look(*look.body, wardrobe_.motion);
  check_sprite_count(sprites, rule_.position());
  return looks;
}

namespace {

SharedSwaps shade_swaps(Rgba color) {
  std::vector<ColorSwap> swaps;
  for (const runtime::Color shade : runtime::ramp({color.r, color.g, color.b})) {
    swaps.push_back({shade_pixel(static_cast<int>(swaps.size()) + 1), {shade.r, shade.g, shade.b, shade.a}});
  }
  return make_swap_table(std::move(swaps), Match::rgba);
}

}  // namespace

Recipe Dresser::in_color(Recipe shades, Rgba color) {
  SharedSwaps& table = tables_[color];
  if (!table) table = shade_swaps(color);
  return recolored(std::move(shades), table);
}

Recipe Dresser::whole_sheet(const Look& look) {
  std::vector<Layer> layers;
  bool is_complete = true;
  const auto draw = [&](std::string_view name, std::optional<Rgba> color) {
    const auto sheet = sheets_.find(fmt::format("{}/{}{}", look.body->name, name, color ? "_shade" : ""));
    is_complete = is_complete && sheet != sheets_.end();
    if (is_complete) layers.push_back({color ? in_color(sheet->second, *color) : sheet->second});
  };
  draw("skin", look.skin);
  draw(tee_id, look.wear.at(tee_id));
  draw(shorts_id, look.wear.at(shorts_id));
  draw("body", std::nullopt);
  for (const std::string& slot : wardrobe_.slots) {
    const auto hides_it = [&](const auto& worn) {
      return std::ranges::count(wardrobe_.slots_hidden_by(worn.first), slot) > 0;
    };
    if (std::ranges::any_of(look.wear, hides_it)) continue;
    for (const auto& [id, color] : look.wear) {
      if (is_base_garment(id) || wardrobe_.slot_of(id) != slot) continue;
      if (!wardrobe_.has_own_colors(id)) draw(id, color);
      draw(id, std::nullopt);
    }
  }
  return is_complete ? stacked(look.body->layout.size(), std::move(layers)) : nullptr;
}

std::vector<std::vector<Recipe>> Dresser::frames(const Look& look) {
  const Recipe sheet = whole_sheet(look);
  if (!sheet) return {};
  std::vector<std::vector<Recipe>> rows;
  for (const Direction direction : wardrobe_.motion.directions) {
    std::vector<Recipe>& row = rows.emplace_back();
    for (size_t move = 0; move < wardrobe_.motion.moves.size(); ++move)
      std::ranges::move(shown_frames(sheet, look.body->layout, direction, move), std::back_inserter(row));
  }
  return rows;
}

void Dresser::add(const std::string& name, const Look& look, const std::string& origin, Description& description) {
  const Recipe sheet = whole_sheet(look);
  if (!sheet) return;
  const Motion& motion = wardrobe_.motion;
  for (const Direction direction : motion.directions) {
    for (const MoveGroup& group : motion.groups) {
      const std::string animation = fmt::format("{}/{}{}", name, group.prefix, name_of(direction));
      for (size_t index = group.first_move; index < group.end_move; ++index) {
        const Move& move = motion.moves[index];
        int number = group.column_of(index, look.body->layout);
        for (Recipe& frame : shown_frames(sheet, look.body->layout, direction, index)) {
          description.sprites.push_back({fmt::format("{}/{}", animation, number), std::move(frame), origin});
          if (look.body->layout.length(direction, index) == 0) {
            description.sprites.back().mirror_of =
                fmt::format("{}/{}{}/{}", name, group.prefix, name_of(opposite_side(direction)), number);
          }
          ++number;
          if (move.is_animated)
            description.animations[animation].push_back({description.sprites.back().name, move.frame_ms});
        }
        if (move.repeat > 0) description.repeats[animation] = move.repeat;
      }
    }
  }
}

}  // namespace spritebake::characters
