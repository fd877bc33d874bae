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
    add(item_job(body, item, shorts, wardrobe.settings), item_sheets(item.id), item.folder);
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

void check_rule_items(const Wardrobe& wardrobe, std::span<const BodyFiles> bodies, Diagnostics& diagnostics) {
  std::set<std::string_view> ids;
  for (const BodyFiles& body : bodies) {
    for (const ItemFiles& item : body.items) ids.insert(item.id);
  }
  for (const auto& [id, item] : wardrobe.items) {
    if (ids.contains(id)) continue;
    diagnostics.error(
        item.position, fmt::format("no body has an item {}", in_quotes(id)),
        ids.empty() ? "put its frames in a body's items folder" : suggest(id, Words(ids.begin(), ids.end())));
  }
}

Description describe(const Rule& rule, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  const Wardrobe wardrobe = read_wardrobe(rule.json, diagnostics);
  const Json& source = rule.json.at("source");
  std::vector<BodyFiles> bodies = read_bodies(sources.folder(source), sources);
  if (bodies.empty()) {
    diagnostics.error(source.position(), "this folder holds no body",
                      "give each body a folder in it, with the folders rotations and walk4");
  }
  check_rule_items(wardrobe, bodies, diagnostics);

  Description description;
  for (BodyFiles& body : bodies) {
    check_items(body, wardrobe, diagnostics);
    if (!body.frames.empty()) describe_body(body, wardrobe, description);
  }
  description.section = manifest_section(wardrobe, bodies);
  return description;
}

}  // namespace
}  // namespace characters

Description describe_characters(const Rule& rule, Sources& sources) { return characters::describe(rule, sources); }

const Kind& characters_kind() {
  static const Kind kind{
      "characters", {"source", "items", "slots", "stand_in", "skin_tones", "palette", "banding"}, describe_characters};
  return kind;
}

}  // namespace spritebake
