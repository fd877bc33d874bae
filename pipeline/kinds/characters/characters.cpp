// The kind `characters`: paper dolls made from raw generated art. Each body and each item has a job that turns its
// frames into sheets.
#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "base/json_writer.hpp"
#include "kinds/characters/body_files.hpp"
#include "kinds/characters/jobs.hpp"
#include "kinds/characters/look.hpp"
#include "kinds/characters/section.hpp"
#include "sources/rule.hpp"

namespace spritebake {
namespace characters {
namespace {

/// Reports each item that has no slot or whose sheets would overwrite other sheets, and clears its frames.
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
void describe_npc(const NpcFiles& npc, const Motion& motion, Description& description) {
  const std::vector<Pose> poses = npc.layout.poses();
  std::vector<Layer> layers;
  for (size_t i = 0; i < poses.size(); ++i)
    layers.push_back({.recipe = npc.frames[i], .at = npc.layout.corner(poses[i])});
  add_sheet_files(npc.name, {npc.name, stacked(npc.layout.size(), std::move(layers)), npc.folder.path}, npc.layout,
                  motion, description);
  if (!npc.portrait) return;
  description.loose_images.push_back(
      {join_path(npc.name, portrait_file), npc.portrait, (npc.folder / portrait_file).path});
}

Sheets describe_sheets(Cast& cast, const Wardrobe& wardrobe, Description& description, Diagnostics& diagnostics) {
  for (BodyFiles& body : cast.bodies) check_items(body, wardrobe, diagnostics);
  Sheets sheets = describe_bodies(cast.bodies, wardrobe, description);
  for (const NpcFiles& npc : cast.npcs) {
    if (!npc.frames.empty()) describe_npc(npc, wardrobe.motion, description);
  }
  return sheets;
}

Description describe(const Rule& rule, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  const Wardrobe wardrobe = read_wardrobe(rule.json, diagnostics);
  Cast cast = read_cast(rule.json.at("source"), wardrobe, sources);
  Description description;
  Dresser dresser(wardrobe, describe_sheets(cast, wardrobe, description, diagnostics));

  const LookReader reader(rule.json, wardrobe, cast.bodies, diagnostics);
  Looks looks = reader.read_all();
  std::map<std::string, SpriteGroup> sprites;
  for (const auto& [name, look] : looks) {
    const size_t first = description.sprites.size();
    dresser.add(name, look, rule.json.position().file, description);
    sprites[name] = sprites_since(first, description);
  }
  const auto content = std::make_shared<const SectionContent>(
      SectionContent{wardrobe, std::move(cast), reader.base_colors(), std::move(looks), std::move(sprites),
                     SectionNames(description)});
  description.section.write = [content](const SectionView& view) { return manifest_section(*content, view); };
  return description;
}

/// Returns the sheet that shows each pixel's class. `name` is BODY or BODY/ITEM.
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
  Description unused;
  Dresser dresser(wardrobe, describe_sheets(cast, wardrobe, unused, diagnostics));
  if (diagnostics.has_errors()) return {};
  if (request.steps) return {classes_named(request.name, cast, wardrobe)};
  const Look look = LookReader(rule.json, wardrobe, cast.bodies, diagnostics).read(*request.subject);
  return {arranged(dresser.frames(look))};
}

constexpr const char* starter_looks = R"({
    "hero": {"body": "scout", "skin": "#f1c27d", "wear": {"top_sweater": "#e0b050", "hat_cap": "#c03030"}}
  })";

Starter start(const std::string& source, JsonWriter& rule) {
  rule.member("source", source).key("looks").raw(starter_looks);
  return {.sprite = "hero", .sample_folder = "characters/"};
}

bool holds_art(const ArtSurvey& art) {
  return std::ranges::any_of(art.images,
                             [](const std::string& image) { return image.ends_with("/rotations/south.png"); });
}

}  // namespace
}  // namespace characters

const Kind& characters_kind() {
  static const Kind kind{
      .name = "characters",
      .keys = {"source", "items", "slots", "stand_in", "skin_tones", "palette", "banding", "thresholds", "bodies",
               "npcs", "base_colors", "looks", "crowd", "directions", "moves"},
      .describe = characters::describe,
      .draw = characters::draw,
      .is_composed_at_run_time = true,
      .start = characters::start,
      .holds_art = characters::holds_art,
  };
  return kind;
}

}  // namespace spritebake
