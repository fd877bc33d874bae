#include "kinds/characters/wardrobe.hpp"

#include <algorithm>
#include <array>

#include "base/path.hpp"
#include "sources/rule.hpp"

namespace spritebake::characters {
namespace {

// The keys that set the extraction's `Settings`, in the rule and again in each of its items.

/// A key of `thresholds`, which takes a whole number from 0 to `most`.
struct Threshold {
  std::string_view key;
  int Settings::*value;
  int most;
};

constexpr std::array<Threshold, 11> thresholds{{
    {"sure_hue_range", &Settings::sure_hue_range, 180},
    {"sure_saturation", &Settings::sure_saturation, 100},
    {"least_value", &Settings::least_value, 255},
    {"near_hue_range", &Settings::near_hue_range, 180},
    {"near_saturation", &Settings::near_saturation, 100},
    {"outline_luma", &Settings::outline_luma, 255},
    {"least_group", &Settings::least_group, 1000},
    {"speck_reach", &Settings::speck_reach, 16},
    {"detail_reach", &Settings::detail_reach, 16},
    {"most_shift", &Settings::most_shift, 8},
    {"rows_below_waist", &Settings::rows_below_waist, 128},
}};

void read_thresholds(const Json& object, Settings& settings, Diagnostics& diagnostics) {
  Words keys(thresholds.size());
  std::ranges::transform(thresholds, keys.begin(), &Threshold::key);
  object.check_keys(keys, diagnostics);
  for (const Threshold& threshold : thresholds) {
    const Json* value = object.find(threshold.key);
    if (value != nullptr) diagnostics.attempt([&] { settings.*threshold.value = value->integer(0, threshold.most); });
  }
  // The "near" test must accept every colour that the stricter "sure" test accepts.
  settings.near_hue_range = std::max(settings.near_hue_range, settings.sure_hue_range);
  settings.near_saturation = std::min(settings.near_saturation, settings.sure_saturation);
}

Rgba read_stand_in(const Json& value, Settings settings) {
  settings.stand_in = read_color(value);
  if (!StandIn(settings).is_sure(settings.stand_in)) {
    value.fail("the stand-in colour is too dull to be told from the body by its hue",
               R"(draw the items in a vivid colour that the body lacks, such as "#00ff00" or "#ff00ff")");
  }
  return settings.stand_in;
}

/// Returns `settings` with the keys `stand_in`, `banding` and `thresholds` of `object` applied. Reports each mistake.
Settings read_settings(const Json& object, Settings settings, Diagnostics& diagnostics) {
  const auto read = [&](std::string_view key, auto take) {
    if (const Json* value = object.find(key)) diagnostics.attempt([&] { take(*value); });
  };
  read("thresholds", [&](const Json& value) { read_thresholds(value, settings, diagnostics); });
  read("stand_in", [&](const Json& value) { settings.stand_in = read_stand_in(value, settings); });
  read("banding", [&](const Json& value) {
    settings.banding = static_cast<Banding>(value.choice({"pooled", "frame_median"}));
  });
  return settings;
}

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

/// Returns an empty string if `object` has no such key.
std::string read_prompt(const Json& object, std::string_view key) {
  const Json* value = object.find(key);
  if (value == nullptr) return {};
  if (value->string().empty()) value->fail("this prompt is empty", "say what to draw, or leave the key out");
  return value->string();
}

FigureRule read_figure_rule(const Json& value, const Words& keys, Diagnostics& diagnostics) {
  check_folder_name(value.key(), value.key_position());
  value.check_keys(keys, diagnostics);
  return {value.key_position(), read_prompt(value, "prompt"), read_prompt(value, "portrait")};
}

FigureRules read_figure_rules(const Json& value, const Words& keys, Diagnostics& diagnostics) {
  FigureRules rules;
  for (const Json& entry : value.members()) {
    diagnostics.attempt([&] { rules[entry.key()] = read_figure_rule(entry, keys, diagnostics); });
  }
  return rules;
}

FigureRules read_npc_rules(const Json& value, Diagnostics& diagnostics) {
  if (value.is_object()) return read_figure_rules(value, {"prompt", "portrait"}, diagnostics);
  FigureRules rules;
  for (const Json& name : value.items()) diagnostics.attempt([&] { rules[name.string()] = {name.position()}; });
  return rules;
}

void report_double_roles(const Wardrobe& wardrobe, Diagnostics& diagnostics) {
  for (const auto& [name, npc] : wardrobe.npcs) {
    if (!wardrobe.bodies.contains(name)) continue;
    diagnostics.error(npc.position, fmt::format("{} is both a body and an NPC", in_quotes(name)), "rename one of them");
  }
}

std::string usual_slot(const std::string& item) { return item.substr(0, item.find('_')); }

ItemRule read_item(const Json& value, const Wardrobe& wardrobe, Diagnostics& diagnostics) {
  check_folder_name(value.key(), value.key_position());
  value.check_keys({"slot", "clip", "hide", "colors", "prompt", "stand_in", "banding", "thresholds"}, diagnostics);
  const std::vector<std::string>& slots = wardrobe.slots;
  ItemRule item{.position = value.key_position(), .settings = read_settings(value, wardrobe.settings, diagnostics)};
  diagnostics.attempt([&] { item.prompt = read_prompt(value, "prompt"); });
  if (const Json* slot = value.find("slot")) {
    // If "slot" is wrong, the item falls back to the first slot. Otherwise the slot implied by its id could cause a
    // second error.
    if (!slots.empty()) item.slot = slots.front();
    diagnostics.attempt([&] { item.slot = slots[slot->choice(Words(slots.begin(), slots.end()))]; });
  }
  if (const Json* colors = value.find("colors"))
    diagnostics.attempt([&] { item.settings.colors = static_cast<ItemColors>(colors->choice({"stand_in", "own"})); });
  if (const Json* hide = value.find("hide")) {
    for (const Json& slot : hide->one_or_many()) {
      diagnostics.attempt([&] {
        const std::string& name = slots[slot.choice(Words(slots.begin(), slots.end()))];
        if (name == item.slot.value_or(usual_slot(value.key()))) slot.fail("an item cannot hide its own slot");
        item.hides.push_back(name);
      });
    }
  }
  if (const Json* clip = value.find("clip")) diagnostics.attempt([&] { item.clip = clip->boolean(); });
  return item;
}

}  // namespace

void check_folder_name(const std::string& name, const Position& where) {
  if (is_contained_name(name) && !name.starts_with('.') && name.find('/') == std::string::npos) return;
  throw Error(where, fmt::format("{} cannot be the name of a folder", in_quotes(name)),
              "use a name that has no slash and does not start with a dot");
}

std::string Wardrobe::slot_of(const std::string& item) const {
  const auto found = items.find(item);
  return found != items.end() && found->second.slot ? *found->second.slot : usual_slot(item);
}

bool Wardrobe::clips(const std::string& item) const {
  const auto found = items.find(item);
  return found != items.end() && found->second.clip ? *found->second.clip : slot_of(item) == clipped_slot;
}

bool Wardrobe::has_prompt(const std::string& item) const {
  const auto found = items.find(item);
  return found != items.end() && !found->second.prompt.empty();
}

std::span<const std::string> Wardrobe::slots_hidden_by(const std::string& item) const {
  const auto found = items.find(item);
  return found != items.end() ? found->second.hides : std::span<const std::string>();
}

const Settings& Wardrobe::settings_of(const std::string& item) const {
  const auto found = items.find(item);
  return found != items.end() ? found->second.settings : settings;
}

Wardrobe read_wardrobe(const Json& rule, Diagnostics& diagnostics) {
  Wardrobe wardrobe = default_wardrobe();
  const auto read = [&](std::string_view key, auto take) {
    if (const Json* value = rule.find(key)) diagnostics.attempt([&] { take(*value); });
  };
  read("slots", [&](const Json& value) { wardrobe.slots = read_slots(value, diagnostics); });
  read("skin_tones", [&](const Json& value) { wardrobe.skin_tones = read_colors(value, diagnostics); });
  read("palette", [&](const Json& value) { wardrobe.palette = read_colors(value, diagnostics); });
  read("bodies", [&](const Json& value) { wardrobe.bodies = read_figure_rules(value, {"prompt"}, diagnostics); });
  read("npcs", [&](const Json& value) { wardrobe.npcs = read_npc_rules(value, diagnostics); });
  wardrobe.motion = read_motion(rule, diagnostics);
  report_double_roles(wardrobe, diagnostics);
  wardrobe.settings = read_settings(rule, wardrobe.settings, diagnostics);
  read("items", [&](const Json& value) {
    for (const Json& item : value.members()) {
      diagnostics.attempt([&] { wardrobe.items[item.key()] = read_item(item, wardrobe, diagnostics); });
    }
  });
  return wardrobe;
}

}  // namespace spritebake::characters
