#include "kinds/characters/characters.hpp"

#include <algorithm>
#include <set>

#include "engine/rule.hpp"
#include "kinds/characters/base_split.hpp"
#include "kinds/characters/item_extraction.hpp"
#include "kinds/characters/section.hpp"

namespace spritebake {
namespace characters {
namespace {

/// The base job's sheets, in the order of its images.
constexpr std::array<std::string_view, 4> base_sheets{"body", "skin_shade", "top_tee_shade", "bottom_shorts_shade"};
constexpr size_t shorts_sheet = 3;

/// An item job's sheets, in the order of its images.
std::array<std::string, 2> item_sheets(const std::string& id) { return {id, id + "_shade"}; }

template <class... Images>
JobResult result_of(Images&... images) {
  JobResult result;
  (result.images.push_back(std::move(images)), ...);
  return result;
}

SharedJob base_job(const BodyFiles& body, const Settings& settings) {
  const SheetLayout& layout = body.layout;
  const auto run = [layout, settings](std::span<const Image> frames) {
    BaseSheets sheets = split_base(frames, layout, settings);
    return result_of(sheets.fixed, sheets.skin, sheets.tee, sheets.shorts);
  };
  return make_job(hash_of("split_base", layout, settings), body.frames, std::vector(base_sheets.size(), layout.size()),
                  run);
}

/// Its inputs are the item's frames, then the body's, then `shorts` unless that is null and the item is not clipped.
SharedJob item_job(const BodyFiles& body, const ItemFiles& item, const Recipe& shorts, const Settings& settings) {
  std::vector<Recipe> inputs = item.frames;
  inputs.insert(inputs.end(), body.frames.begin(), body.frames.end());
  if (shorts) inputs.push_back(shorts);

  const SheetLayout& layout = body.layout;
  const auto run = [layout, settings, count = body.frames.size()](std::span<const Image> images) {
    const Image* clip_by = images.size() > 2 * count ? &images.back() : nullptr;
    ItemSheets sheets = extract_item(images.first(count), images.subspan(count, count), clip_by, layout, settings);
    return result_of(sheets.fixed, sheets.shades);
  };
  return make_job(hash_of("extract_item", layout, settings), std::move(inputs), {layout.size(), layout.size()}, run);
}

void describe_body(const BodyFiles& body, const Wardrobe& wardrobe, Description& description) {
  const auto add = [&](const SharedJob& job, const auto& sheets, const SourcePath& origin) {
    description.jobs.push_back({job, {}});
    for (size_t i = 0; i < sheets.size(); ++i) {
      description.loose_images.push_back(
          {fmt::format("{}/{}.png", body.name, sheets[i]), job_image(job, i), origin.path});
    }
  };
  const SharedJob base = base_job(body, wardrobe.settings);
  add(base, base_sheets, body.folder);
  for (const ItemFiles& item : body.items) {
    if (item.frames.empty()) continue;
    const Recipe shorts = wardrobe.clips(item.id) ? job_image(base, shorts_sheet) : nullptr;
    add(item_job(body, item, shorts, wardrobe.settings_of(item.id)), item_sheets(item.id), item.folder);
  }
}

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

Description describe(const Rule& rule, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  const Wardrobe wardrobe = read_wardrobe(rule.json, diagnostics);
  Cast cast = read_cast(rule.json.at("source"), wardrobe, sources);

  Description description;
  for (BodyFiles& body : cast.bodies) {
    check_items(body, wardrobe, diagnostics);
    if (!body.frames.empty()) describe_body(body, wardrobe, description);
  }
  for (const NpcFiles& npc : cast.npcs) {
    if (!npc.frames.empty()) describe_npc(npc, description);
  }
  description.section = manifest_section(wardrobe, cast);
  return description;
}

}  // namespace
}  // namespace characters

Description describe_characters(const Rule& rule, Sources& sources) { return characters::describe(rule, sources); }

const Kind& characters_kind() {
  static const Kind kind{
      "characters",
      {"source", "items", "slots", "stand_in", "skin_tones", "palette", "banding", "thresholds", "bodies", "npcs"},
      describe_characters};
  return kind;
}

}  // namespace spritebake
