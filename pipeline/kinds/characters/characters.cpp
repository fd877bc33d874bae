#include "kinds/characters/characters.hpp"

#include <algorithm>
#include <set>

#include "engine/rule.hpp"
#include "kinds/characters/dresser.hpp"
#include "kinds/characters/jobs.hpp"
#include "kinds/characters/section.hpp"

namespace spritebake {
namespace characters {
namespace {

/// Reports, and empties, each item that has no slot or whose sheets would overwrite others.
void check_items(BodyFiles& body, const Wardrobe& wardrobe, Diagnostics& diagnostics) {
  std::set<std::string> taken(base_sheets.begin(), base_sheets.end());
  for (ItemFiles& item : body.items) {
    const auto refuse = [&](std::string message, std::string remedy) {
      diagnostics.error({item.folder.path}, std::move(message), std::move(remedy));
      item.frames.clear();
    };
    const std::string slot = wardrobe.slot_of(item.id);
    if (std::ranges::find(wardrobe.slots, slot) == wardrobe.slots.end()) {
      refuse(fmt::format("there is no slot {}; the slots are {}", in_quotes(slot), join(wardrobe.slots, ", ")),
             fmt::format(
                 R"(start the folder's name with a slot and "_", or add "items": {{{}: {{"slot": ...}}}} to the rule)",
                 in_quotes(item.id)));
    }
    for (const std::string& sheet : item_sheets(item.id)) {
      if (taken.insert(sheet).second) continue;
      refuse(fmt::format("this item's sheet {}.png has the name of another of the body's sheets", sheet),
             "rename the folder");
    }
  }
}

/// An NPC is never recoloured, so its frames go on one sheet as they are.
void describe_npc(const NpcFiles& npc, Description& description) {
  const std::vector<Pose> poses = npc.layout.poses();
  std::vector<Layer> layers;
  for (size_t i = 0; i < poses.size(); ++i)
    layers.push_back({.recipe = npc.frames[i], .at = npc.layout.corner(poses[i])});
  description.loose_images.push_back(
      {fmt::format("{0}/{0}.png", npc.name), stacked(npc.layout.size(), std::move(layers)), npc.folder.path});
  if (!npc.portrait) return;
  description.loose_images.push_back(
      {join_path(npc.name, portrait_file), npc.portrait, (npc.folder / portrait_file).path});
}

Description describe_sheets(Cast& cast, const Wardrobe& wardrobe, Diagnostics& diagnostics) {
  Description description;
  for (BodyFiles& body : cast.bodies) check_items(body, wardrobe, diagnostics);
  describe_bodies(cast.bodies, wardrobe, description);
  for (const NpcFiles& npc : cast.npcs) {
    if (!npc.frames.empty()) describe_npc(npc, description);
  }
  return description;
}

Description describe(const Rule& rule, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  const Wardrobe wardrobe = read_wardrobe(rule.json, diagnostics);
  Cast cast = read_cast(rule.json.at("source"), wardrobe, sources);
  Description description = describe_sheets(cast, wardrobe, diagnostics);

  const LookReader reader(rule.json, wardrobe, cast.bodies, diagnostics);
  const Looks looks = reader.read_all();
  Dresser dresser(wardrobe, description.loose_images);
  for (const auto& [name, look] : looks) dresser.add(name, look, rule.json.position().file, description);
  description.section = manifest_section(wardrobe, cast, reader.base_colors(), looks);
  return description;
}

/// `name` is BODY or BODY/ITEM.
Recipe classes_named(const std::string& name, const Cast& cast, const Wardrobe& wardrobe) {
  std::map<std::string, Recipe> sheets;
  for (const BodyFiles& body : cast.bodies) {
    sheets[body.name] = base_classes(body, wardrobe);
    for (const ItemFiles& item : body.items)
      sheets[join_path(body.name, item.id)] = item_classes(cast.bodies, body, item, wardrobe);
  }
  if (sheets.contains(name)) return sheets.at(name);
  throw Error({}, fmt::format("--classes takes BODY or BODY/ITEM, and there is no {}", in_quotes(name)),
              suggest(name, keys_of(sheets)));
}

Drawing draw(const Rule& rule, Sources& sources, const DrawRequest& request) {
  Diagnostics& diagnostics = sources.diagnostics();
  const Wardrobe wardrobe = read_wardrobe(rule.json, diagnostics);
  Cast cast = read_cast(rule.json.at("source"), wardrobe, sources);
  const Description sheets = describe_sheets(cast, wardrobe, diagnostics);
  if (diagnostics.has_errors()) return {};
  if (request.steps) return {classes_named(request.name, cast, wardrobe)};
  const Look look = LookReader(rule.json, wardrobe, cast.bodies, diagnostics).read(*request.subject);
  return {arranged(Dresser(wardrobe, sheets.loose_images).frames(look))};
}

}  // namespace
}  // namespace characters

Description describe_characters(const Rule& rule, Sources& sources) { return characters::describe(rule, sources); }

const Kind& characters_kind() {
  static const Kind kind{"characters",
                         {"source", "items", "slots", "stand_in", "skin_tones", "palette", "banding", "thresholds",
                          "bodies", "npcs", "base_colors", "looks", "crowd"},
                         describe_characters,
                         characters::draw};
  return kind;
}

}  // namespace spritebake
