#include "kinds/characters/wardrobe.hpp"

#include "engine/rule.hpp"
#include "kinds/characters/stand_in.hpp"

namespace spritebake::characters {
namespace {

/// Generators sometimes turn a sweater into a robe, so this slot is clipped unless an item says otherwise.
constexpr std::string_view clipped_slot = "top";

Wardrobe default_wardrobe() {
  return {
      .slots = {"shoes", "bottom", "top", "hair", "hat"},
      .skin_tones = {{0xff, 0xdb, 0xb8, 255},
                     {0xf1, 0xc2, 0x7d, 255},
                     {0xe0, 0xa0, 0x6a, 255},
                     {0xc0, 0x7a, 0x4b, 255},
                     {0x8d, 0x55, 0x24, 255},
                     {0x5a, 0x38, 0x25, 255}},
      .palette = {{0xf0, 0xf0, 0xe8, 255},
                  {0x90, 0x90, 0xa0, 255},
                  {0x30, 0x30, 0x38, 255},
                  {0x70, 0x48, 0x28, 255},
                  {0xc0, 0x30, 0x30, 255},
                  {0xe8, 0x80, 0x28, 255},
                  {0xf0, 0xc8, 0x40, 255},
                  {0x48, 0x98, 0x48, 255},
                  {0x28, 0x98, 0x98, 255},
                  {0x38, 0x60, 0xc8, 255},
                  {0x80, 0x48, 0xb0, 255},
                  {0xe8, 0x80, 0xb0, 255}},
  };
}

std::span<const Json> filled_list(const Json& value) {
  if (value.items().empty()) value.fail("this list is empty", "add to it, or leave the key out for the default");
  return value.items();
}

std::vector<Rgba> read_colors(const Json& value, Diagnostics& diagnostics) {
  std::vector<Rgba> colors;
  for (const Json& item : filled_list(value)) diagnostics.attempt([&] { colors.push_back(read_color(item)); });
  return colors;
}

std::vector<std::string> read_slots(const Json& value, Diagnostics& diagnostics) {
  std::vector<std::string> slots;
  for (const Json& item : filled_list(value)) {
    diagnostics.attempt([&] {
      if (std::ranges::find(slots, item.string()) != slots.end()) {
        item.fail(fmt::format("the slot {} is listed twice", in_quotes(item.string())),
                  "keep the one in the right place");
      }
      slots.push_back(item.string());
    });
  }
  return slots;
}

Rgba read_stand_in(const Json& value) {
  const Settings settings{.stand_in = read_color(value)};
  if (!StandIn(settings).is_sure(settings.stand_in)) {
    value.fail("the stand-in colour is too dull to be told from the body by its hue",
               R"(draw the items in a vivid colour that the body lacks, such as "#00ff00" or "#ff00ff")");
  }
  return settings.stand_in;
}

ItemRule read_item(const Json& value, const std::vector<std::string>& slots, Diagnostics& diagnostics) {
  value.check_keys({"slot", "clip"}, diagnostics);
  ItemRule item{value.key_position()};
  if (const Json* slot = value.find("slot")) {
    // After a mistake here the item takes any slot, so that its id is not blamed as well.
    if (!slots.empty()) item.slot = slots.front();
    diagnostics.attempt([&] { item.slot = slots[slot->choice(Words(slots.begin(), slots.end()))]; });
  }
  if (const Json* clip = value.find("clip")) diagnostics.attempt([&] { item.clip = clip->boolean(); });
  return item;
}

}  // namespace

std::string Wardrobe::slot_of(const std::string& item) const {
  const auto found = items.find(item);
  return found != items.end() && found->second.slot ? *found->second.slot : item.substr(0, item.find('_'));
}

bool Wardrobe::clips(const std::string& item) const {
  const auto found = items.find(item);
  return found != items.end() && found->second.clip ? *found->second.clip : slot_of(item) == clipped_slot;
}

Wardrobe read_wardrobe(const Json& rule, Diagnostics& diagnostics) {
  Wardrobe wardrobe = default_wardrobe();
  const auto read = [&](std::string_view key, auto take) {
    if (const Json* value = rule.find(key)) diagnostics.attempt([&] { take(*value); });
  };
  read("slots", [&](const Json& value) { wardrobe.slots = read_slots(value, diagnostics); });
  read("skin_tones", [&](const Json& value) { wardrobe.skin_tones = read_colors(value, diagnostics); });
  read("palette", [&](const Json& value) { wardrobe.palette = read_colors(value, diagnostics); });
  read("stand_in", [&](const Json& value) { wardrobe.settings.stand_in = read_stand_in(value); });
  read("banding", [&](const Json& value) {
    wardrobe.settings.banding = static_cast<Banding>(value.choice({"pooled", "frame_median"}));
  });
  read("items", [&](const Json& value) {
    for (const Json& item : value.members()) {
      diagnostics.attempt([&] { wardrobe.items[item.key()] = read_item(item, wardrobe.slots, diagnostics); });
    }
  });
  return wardrobe;
}

}  // namespace spritebake::characters
