#include "kinds/characters/section.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "atlas/settings.hpp"
#include "base/json_writer.hpp"
#include "base/path.hpp"
#include "runtime/spritebake_look.hpp"

namespace spritebake::characters {
namespace {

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

/// Writes a figure's cell size and frame counts. Leaves the figure's JSON object open for the caller.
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

/// The looks, figures and items that remain in the section after `exclude`. A figure or an item is left out if
/// `exclude` removed all its files and no remaining look uses it.
class Remainder {
 public:
  Remainder(const SectionContent& content, const SectionView& view) : motion_(content.wardrobe.motion), view_(view) {
    std::set<std::pair<const BodyFiles*, std::string_view>> worn;
    std::set<const BodyFiles*> dressed;
    for (const auto& [name, look] : content.looks) {
      if (content.names.is_excluded(content.sprites_of_looks.at(name), view)) continue;
      looks.emplace(name, &look);
      dressed.insert(look.body);
      for (const auto& [id, color] : look.wear) worn.emplace(look.body, id);
    }
    for (const BodyFiles& body : content.cast.bodies) {
      std::vector<std::string> items;
      for (const ItemFiles& item : body.items) {
        if (keeps(body, item_sheets(item.id), worn.contains({&body, item.id}))) items.push_back(item.id);
      }
      if (keeps(body, base_sheets, !items.empty() || dressed.contains(&body)))
        bodies.emplace_back(&body, std::move(items));
    }
    for (const NpcFiles& npc : content.cast.npcs) {
      const bool has_portrait = npc.portrait && view.has_file(join_path(npc.name, portrait_file));
      if (keeps(npc, std::array{npc.name}, has_portrait)) npcs.emplace_back(&npc, has_portrait);
    }
  }

  std::map<std::string_view, const Look*> looks;
  /// Each body, with the ids of its remaining items.
  std::vector<std::pair<const BodyFiles*, std::vector<std::string>>> bodies;
  /// Each NPC, with whether its portrait is written.
  std::vector<std::pair<const NpcFiles*, bool>> npcs;
  /// The sheet files of the listed figures and items that `exclude` removed.
  std::set<std::string> excluded_sheets;

 private:
  /// Returns whether to list the figure or item that owns `sheets`: it is listed if `is_needed`, or if any of its files
  /// is written. If it is listed, its excluded files are added to `excluded_sheets`.
  template <class Names>
  bool keeps(const FigureFiles& figure, const Names& sheets, bool is_needed) {
    std::set<std::string> excluded;
    bool has_file = false;
    for (const MoveGroup& group : motion_.groups) {
      if (group.column_of(group.end_move, figure.layout) == 0) continue;
      for (const auto& sheet : sheets) {
        std::string file = group.file_of(figure.name, sheet);
        if (view_.has_file(file)) {
          has_file = true;
        } else {
          excluded.insert(std::move(file));
        }
      }
    }
    if (!has_file && !is_needed) return false;
    excluded_sheets.merge(excluded);
    return true;
  }

  const Motion& motion_;
  const SectionView& view_;
};

void write_cast(JsonWriter& json, const Remainder& left, const Motion& motion, double scale) {
  json.key("bodies").object(JsonWriter::lines);
  for (const auto& [body, items] : left.bodies) {
    start_figure(json, *body, motion);
    if (scale != 1) json.member("sprite_cell", scaled_size({body->layout.cell, body->layout.cell}, scale).w);
    json.key("items").list(items).end();
  }
  json.end().key("npcs").object(JsonWriter::lines);
  for (const auto& [npc, has_portrait] : left.npcs) {
    start_figure(json, *npc, motion);
    json.member("portrait", has_portrait).end();
  }
  json.end();
  if (!left.excluded_sheets.empty()) json.key("excluded_sheets").list(left.excluded_sheets, JsonWriter::lines);
}

void write_items(JsonWriter& json, const Wardrobe& wardrobe, const Remainder& left) {
  std::map<std::string, std::vector<std::string>> wearers;
  for (const auto& [body, items] : left.bodies) {
    for (const std::string& id : items) wearers[id].push_back(body->name);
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

}  // namespace

std::string manifest_section(const SectionContent& content, const SectionView& view) {
  const Wardrobe& wardrobe = content.wardrobe;
  const Remainder left(content, view);
  JsonWriter json(1);
  write_colors(json.object(JsonWriter::lines).key("base_colors"), content.base_colors, wardrobe);
  write_cast(json, left, wardrobe.motion, view.scale);
  write_motion(json, wardrobe.motion);
  write_items(json, wardrobe, left);
  content.names.write_renamed(json, view);
  if (!view.is_in_top_folder) json.member("sheets_folder", "..");
  json.key("looks").object(JsonWriter::lines);
  for (const auto& [name, look] : left.looks) {
    write_colors(
        json.key(name).object().member("body", look->body->name).member("skin", to_hex(look->skin)).key("wear"),
        look->wear, wardrobe);
    json.end();
  }
  write_color_list(json.end().key("palette"), wardrobe.palette);
  write_ramp(json);
  write_color_list(json.key("skin_tones"), wardrobe.skin_tones);
  return json.member("shade_step", shade_step).key("slots").list(wardrobe.slots).take();
}

}  // namespace spritebake::characters
