// The kind `characters`: paper dolls from raw generated art. Each body and each item is a job whose images are sheets.
#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>

#include "base/json_writer.hpp"
#include "kinds/characters/body_files.hpp"
#include "kinds/characters/jobs.hpp"
#include "kinds/characters/look.hpp"
#include "runtime/spritebake_look.hpp"
#include "sources/rule.hpp"

namespace spritebake::characters {
namespace {

// The manifest's `characters` section: all that a game needs to compose a look from the sheets.

void write_ramp(JsonWriter& json) {
  const auto write_channels = [&](std::string_view key, const std::array<int, 3>& thousandths) {
    json.key(key).array();
    for (const int value : thousandths) json.value(value / 1000.0);
    json.end();
  };
  json.key("ramp").array(JsonWriter::lines);
  for (const runtime::RampBand& band : runtime::ramp_bands) {
    json.object();
    write_channels("add", band.add);
    write_channels("scale", band.scale);
    json.end();
  }
  json.end();
}

void write_color_list(JsonWriter& json, std::span<const Rgba> colors) {
  json.array();
  for (const Rgba color : colors) json.value(to_hex(color));
  json.end();
}

void write_colors(JsonWriter& json, const Colors& colors, const Wardrobe& wardrobe) {
  json.object();
  for (const auto& [id, color] : colors)
    wardrobe.has_own_colors(id) ? json.member(id, true) : json.member(id, to_hex(color));
  json.end();
}

void write_lengths(JsonWriter& json, const SheetLayout& layout, const Motion& motion, size_t move) {
  json.object();
  for (const Direction direction : motion.rows) json.member(name_of(direction), shown_length(layout, direction, move));
  json.end();
}

/// Leaves the figure's object open.
void start_figure(JsonWriter& json, const FigureFiles& figure, const Motion& motion) {
  const SheetLayout& layout = figure.layout;
  json.key(figure.name).object().member("cell", layout.cell);
  if (motion.has_one_sheet())
    return write_lengths(json.member("columns", layout.columns()).key("walk"), layout, motion, 1);
  json.key("moves").object();
  for (size_t move = 0; move < motion.moves.size(); ++move) {
    if (layout.width(move) == 0) continue;
    write_lengths(json.key(motion.moves[move].name).object().member("columns", layout.width(move)).key("frames"),
                  layout, motion, move);
    json.end();
  }
  json.end();
}

void write_motion(JsonWriter& json, const Motion& motion) {
  json.key("directions").array();
  for (const Direction direction : motion.rows) json.value(name_of(direction));
  json.end();
  if (motion.has_one_sheet()) return;
  json.key("moves").array(JsonWriter::lines);
  for (const Move& move : motion.moves)
    json.object().member("frame_ms", move.frame_ms).member("name", move.name).member("repeat", move.repeat).end();
  json.end();
}

void write_cast(JsonWriter& json, const Cast& cast, const Motion& motion) {
  json.key("bodies").object(JsonWriter::lines);
  for (const BodyFiles& body : cast.bodies) {
    start_figure(json, body, motion);
    json.key("items").array();
    for (const ItemFiles& item : body.items) json.value(item.id);
    json.end().end();
  }
  json.end().key("npcs").object(JsonWriter::lines);
  for (const NpcFiles& npc : cast.npcs) {
    start_figure(json, npc, motion);
    json.member("portrait", npc.portrait != nullptr).end();
  }
  json.end();
}

void write_items(JsonWriter& json, const Wardrobe& wardrobe, std::span<const BodyFiles> bodies) {
  std::map<std::string, std::vector<std::string>> wearers;
  for (const BodyFiles& body : bodies) {
    for (const ItemFiles& item : body.items) wearers[item.id].push_back(body.name);
  }
  json.key("items").object(JsonWriter::lines);
  for (const auto& [id, names] : wearers) {
    const std::string slot = wardrobe.slot_of(id);
    const auto z = std::ranges::find(wardrobe.slots, slot) - wardrobe.slots.begin();
    json.key(id).object().key("bodies").list(names).member("slot", slot).member("z", z);
    if (wardrobe.has_own_colors(id)) json.member("colors", "own");
    if (!wardrobe.slots_hidden_by(id).empty()) json.key("hide").list(wardrobe.slots_hidden_by(id));
    json.end();
  }
  json.end();
}

/// JSON text that starts on a line of depth 1.
std::string manifest_section(const Wardrobe& wardrobe, const Cast& cast, const Colors& base_colors,
                             const Looks& looks) {
  JsonWriter json(1);
  write_colors(json.object(JsonWriter::lines).key("base_colors"), base_colors, wardrobe);
  write_cast(json, cast, wardrobe.motion);
  write_motion(json, wardrobe.motion);
  write_items(json, wardrobe, cast.bodies);
  json.key("looks").object(JsonWriter::lines);
  for (const auto& [name, look] : looks) {
    write_colors(json.key(name).object().member("body", look.body->name).member("skin", to_hex(look.skin)).key("wear"),
                 look.wear, wardrobe);
    json.end();
  }
  write_color_list(json.end().key("palette"), wardrobe.palette);
  write_ramp(json);
  write_color_list(json.key("skin_tones"), wardrobe.skin_tones);
  return json.member("shade_step", shade_step).key("slots").list(wardrobe.slots).take();
}

}  // namespace
}  // namespace spritebake::characters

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
  const Looks looks = reader.read_all();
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
      .start = characters::start,
      .holds_art = characters::holds_art,
  };
  return kind;
}

}  // namespace spritebake
