#include "kinds/characters/section.hpp"

#include <algorithm>

#include "base/json_text.hpp"

namespace spritebake::characters {
namespace {

/// Band N of colour c is c * scale + add, rounded half up and clamped: a cool deep shadow, a plain one, the colour
/// itself, and a highlight 34% of the way to cream (255, 244, 214).
std::string ramp() {
  const std::vector<std::string> bands{
      R"({"add": [0, 0, 0], "scale": [0.45, 0.475, 0.575]})",
      R"({"add": [0, 0, 0], "scale": [0.73, 0.73, 0.73]})",
      R"({"add": [0, 0, 0], "scale": [1, 1, 1]})",
      R"({"add": [86.7, 82.96, 72.76], "scale": [0.66, 0.66, 0.66]})",
  };
  return json_array_lines(bands, 2);
}

std::string color_list(std::span<const Rgba> colors) {
  std::vector<std::string> texts(colors.size());
  std::ranges::transform(colors, texts.begin(), [](Rgba color) { return to_hex(color); });
  return json_strings(texts);
}

/// The members that describe `layout`, and `more`.
std::string figure_entry(const SheetLayout& layout, JsonMembers::value_type more) {
  JsonMembers walks;
  for (const Direction direction : directions) {
    walks.emplace_back(name_of(direction), std::to_string(layout.walk(direction)));
  }
  return json_object({{"cell", std::to_string(layout.cell)},
                      {"columns", std::to_string(layout.columns())},
                      {"walk", json_object(std::move(walks))},
                      std::move(more)});
}

JsonMembers body_entries(std::span<const BodyFiles> bodies) {
  JsonMembers entries;
  for (const BodyFiles& body : bodies) {
    std::vector<std::string> items(body.items.size());
    std::ranges::transform(body.items, items.begin(), &ItemFiles::id);
    entries.emplace_back(body.name, figure_entry(body.layout, {"items", json_strings(items)}));
  }
  return entries;
}

JsonMembers npc_entries(std::span<const NpcFiles> npcs) {
  JsonMembers entries;
  for (const NpcFiles& npc : npcs) {
    entries.emplace_back(npc.name, figure_entry(npc.layout, {"portrait", npc.portrait ? "true" : "false"}));
  }
  return entries;
}

JsonMembers item_entries(const Wardrobe& wardrobe, std::span<const BodyFiles> bodies) {
  std::map<std::string, std::vector<std::string>> wearers;
  for (const BodyFiles& body : bodies) {
    for (const ItemFiles& item : body.items) wearers[item.id].push_back(body.name);
  }
  JsonMembers entries;
  for (const auto& [id, names] : wearers) {
    const std::string slot = wardrobe.slot_of(id);
    const auto z = std::ranges::find(wardrobe.slots, slot) - wardrobe.slots.begin();
    entries.emplace_back(
        id, json_object({{"bodies", json_strings(names)}, {"slot", json_string(slot)}, {"z", std::to_string(z)}}));
  }
  return entries;
}

}  // namespace

std::string manifest_section(const Wardrobe& wardrobe, const Cast& cast, const Colors& base_colors,
                             const Looks& looks) {
  JsonMembers look_entries;
  for (const auto& [name, look] : looks) look_entries.emplace_back(name, to_json(look));
  std::vector<std::string> rows(directions.size());
  std::ranges::transform(directions, rows.begin(), name_of);

  return json_object_lines({{"base_colors", to_json(base_colors)},
                            {"bodies", json_object_lines(body_entries(cast.bodies), 2)},
                            {"directions", json_strings(rows)},
                            {"items", json_object_lines(item_entries(wardrobe, cast.bodies), 2)},
                            {"looks", json_object_lines(std::move(look_entries), 2)},
                            {"npcs", json_object_lines(npc_entries(cast.npcs), 2)},
                            {"palette", color_list(wardrobe.palette)},
                            {"ramp", ramp()},
                            {"shade_step", std::to_string(shade_step)},
                            {"skin_tones", color_list(wardrobe.skin_tones)},
                            {"slots", json_strings(wardrobe.slots)}},
                           1);
}

}  // namespace spritebake::characters
