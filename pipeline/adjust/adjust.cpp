#include "adjust/adjust.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "adjust/renaming.hpp"
#include "adjust/row_art.hpp"
#include "base/limits.hpp"
#include "project/variants.hpp"
#include "sources/patterns.hpp"

namespace spritebake {
namespace {

struct Override {
  Patterns match;
  const Json* entry;
  SpriteSettings settings;
  std::optional<int> frame_ms;
  std::optional<int> repeat;
  /// Makes the colour key clear. Null if there is none.
  SharedSwaps color_key;
};

/// A frame, with the name of its animation.
using FrameUse = std::pair<std::string_view, Frame*>;

/// It may lie outside the sprite, but not so far that pixels could be taken for shares.
Pivot read_pivot(const Json& value) {
  const char* remedy = "write shares of the size from the top left, not pixels: [0.5, 1] is the middle of the bottom";
  if (!value.is_array() || value.items().size() != 2) value.fail("a pivot is a list of two numbers", remedy);
  for (const Json& share : value.items()) {
    if (share.number() < -1 || share.number() > 2) share.fail("a pivot's numbers lie between -1 and 2", remedy);
  }
  return {value.items()[0].number(), value.items()[1].number()};
}

Borders read_borders(const Json& value) {
  const std::span<const Json> sides = value.one_or_many();
  if (value.is_array() && sides.size() != 4) {
    value.fail(in_quotes(value.key()) + " takes one number or four", "write [left, top, right, bottom]");
  }
  const auto side = [&](size_t i) { return sides[i % sides.size()].integer(0, limits::image_side); };
  return {side(0), side(1), side(2), side(3)};
}

Override read_override(const Json& entry, Diagnostics& diagnostics) {
  entry.check_keys({"match", "pivot", "borders", "content", "trim", "frame_ms", "repeat", "color_key"}, diagnostics);
  Override result{Patterns(entry.at("match")), &entry};
  if (const Json* value = entry.find("pivot")) result.settings.pivot = read_pivot(*value);
  if (const Json* value = entry.find("borders")) result.settings.borders = read_borders(*value);
  if (const Json* value = entry.find("trim")) result.settings.trim = value->boolean();
  if (const Json* value = entry.find("frame_ms")) result.frame_ms = read_frame_ms(*value);
  if (const Json* value = entry.find("content")) result.settings.content = read_borders(*value);
  if (const Json* value = entry.find("repeat")) result.repeat = value->integer(0, limits::repeat);
  if (const Json* value = entry.find("color_key"))
    result.color_key = make_swap_table({{read_color(*value), clear_pixel}}, Match::rgb);
  return result;
}

std::vector<Override> read_overrides(const Json& list, Diagnostics& diagnostics) {
  std::vector<Override> overrides;
  for (const Json& entry : list.items()) {
    diagnostics.attempt([&] { overrides.push_back(read_override(entry, diagnostics)); });
  }
  return overrides;
}

PatternTable table_of(std::vector<Override>& overrides) {
  std::vector<Patterns*> lists(overrides.size());
  std::ranges::transform(overrides, lists.begin(), [](Override& one) { return &one.match; });
  return PatternTable(lists);
}

class OverrideList {
 public:
  OverrideList(const Json& list, Diagnostics& diagnostics)
      : diagnostics_(diagnostics),
        overrides_(read_overrides(list, diagnostics)),
        table_(table_of(overrides_)),
        sets_timing_(std::ranges::any_of(overrides_, [](const Override& one) { return one.frame_ms || one.repeat; })) {}

  /// A cell may be in several animations, so each frame is matched with the name of its own alone.
  /// A repeat count goes to the animation of a frame that matches. `counts` has the index of the last entry to give
  /// one.
  void set_timing(const FrameUse& use, Aliases aliases, std::map<std::string_view, std::pair<size_t, int>>& counts) {
    if (!sets_timing_) return;
    aliases.push_back(split(use.first, '/'));
    for (const size_t index : table_.selecting(aliases)) {
      use.second->ms = overrides_[index].frame_ms.value_or(use.second->ms);
      if (const std::optional<int> count = overrides_[index].repeat)
        counts[use.first] = std::max(counts[use.first], {index, *count});
    }
  }

  void set_sprite(NamedRecipe& sprite, const Aliases& aliases) {
    SpriteSettings settings = sprite.settings ? *sprite.settings : SpriteSettings{};
    const Json* borders_from = nullptr;
    const Json* content_from = nullptr;
    SharedSwaps color_key;
    for (const size_t index : table_.selecting(aliases)) {
      const Override& one = overrides_[index];
      if (one.settings.trim) settings.trim = one.settings.trim;
      if (one.settings.pivot) settings.pivot = one.settings.pivot;
      if (one.settings.borders) {
        settings.borders = one.settings.borders;
        borders_from = one.entry;
      }
      if (one.settings.content) {
        settings.content = one.settings.content;
        content_from = one.entry;
      }
      if (one.color_key) color_key = one.color_key;
    }
    if (borders_from != nullptr) check_borders(*settings.borders, sprite, borders_from->at("borders"));
    if (content_from != nullptr) check_borders(*settings.content, sprite, content_from->at("content"));
    if (color_key) sprite.recipe = recolored(std::move(sprite.recipe), color_key);
    if (settings != SpriteSettings{}) sprite.settings = std::make_shared<SpriteSettings>(settings);
  }

  void warn_of_unmatched(std::string_view example) const {
    for (const Override& one : overrides_) one.match.warn_of_unmatched("sprite or animation", example, diagnostics_);
  }

 private:
  void check_borders(const Borders& borders, const NamedRecipe& sprite, const Json& value) {
    const Size needed{borders.left + borders.right, borders.top + borders.bottom};
    const Size size = sprite.recipe->size;
    if ((needed.w <= size.w && needed.h <= size.h) || !reported_.insert(&value).second) return;
    diagnostics_.error(value.position(),
                       fmt::format("these borders take {}, and the sprite {} is {}", to_string(needed),
                                   in_quotes(sprite.name), to_string(size)),
                       "make them narrower, or match fewer sprites; the order is left, top, right, bottom");
  }

  Diagnostics& diagnostics_;
  std::vector<Override> overrides_;
  PatternTable table_;
  bool sets_timing_;
  std::set<const Json*> reported_;
};

void apply_settings(const Json& list, Description& description, Diagnostics& diagnostics) {
  OverrideList overrides(list, diagnostics);
  std::map<std::string_view, std::vector<FrameUse>> uses;
  for (auto& [name, frames] : description.animations) {
    for (Frame& frame : frames) uses[frame.sprite].emplace_back(name, &frame);
  }
  std::map<std::string_view, std::pair<size_t, int>> counts;
  for (NamedRecipe& sprite : description.sprites) {
    Aliases own{split(sprite.name, '/')};
    if (!sprite.file_path.empty()) own.push_back(split(sprite.file_path, '/'));
    Aliases all = own;
    for (const FrameUse& use : uses[sprite.name]) {
      overrides.set_timing(use, own, counts);
      all.push_back(split(use.first, '/'));
    }
    overrides.set_sprite(sprite, all);
  }
  // Of all settings only a colour key applies to a tileset, and that was made clear when it was cut.
  for (const TilesetArt& tileset : description.tilesets) {
    NamedRecipe cell = tileset.cells.front();
    overrides.set_sprite(cell, {split(tileset.name, '/'), split(cell.file_path, '/')});
  }
  for (const auto& [name, given] : counts) description.repeats[std::string(name)] = given.second;
  std::erase_if(description.repeats, [](const auto& entry) { return entry.second == 0; });
  overrides.warn_of_unmatched(description.sprites.empty() ? "" : description.sprites.front().name);
}

/// A sprite goes if it matches, or if every animation that shows it does.
void apply_exclude(Patterns& patterns, Description& description, Diagnostics& diagnostics) {
  const std::string example = description.sprites.empty() ? "" : description.sprites.front().name;
  patterns.drop_matched();
  PatternTable table(patterns);
  const auto matches = [&](std::string_view name) { return table.selects({split(name, '/')}); };
  std::set<std::string> gone;
  std::erase_if(description.animations, [&](const auto& animation) {
    if (!matches(animation.first)) return false;
    for (const Frame& frame : animation.second) gone.insert(frame.sprite);
    return true;
  });
  for (const auto& [name, frames] : description.animations) {
    for (const Frame& frame : frames) gone.erase(frame.sprite);
  }
  for (const NamedRecipe& sprite : description.sprites) {
    if (matches(sprite.name)) gone.insert(sprite.name);
  }
  std::erase_if(description.sprites, [&](const NamedRecipe& sprite) { return gone.contains(sprite.name); });
  std::erase_if(description.loose_images, [&](const NamedRecipe& image) { return matches(image.name); });
  std::erase_if(description.tilesets, [&](const TilesetArt& tileset) { return matches(tileset.name); });
  for (auto& [name, frames] : description.animations)
    std::erase_if(frames, [&](const Frame& frame) { return gone.contains(frame.sprite); });
  std::erase_if(description.animations, [](const auto& animation) { return animation.second.empty(); });
  std::erase_if(description.repeats, [&](const auto& entry) { return !description.animations.contains(entry.first); });
  patterns.warn_of_unmatched("file, sprite or animation", example, diagnostics);
}

}  // namespace

Description describe_and_adjust(Rule rule, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  Variants variants = read_variants(rule.json, sources);
  rule.copies = 1 + variants.list.size();
  rule.palette_files = std::move(variants.palette_files);

  std::optional<Patterns> exclude;
  if (const Json* value = rule.json.find("exclude"))
    diagnostics.attempt([&] { rule.exclude = &exclude.emplace(*value); });

  Description description = rule.kind.describe(rule, sources);
  diagnostics.attempt([&] {
    const Json* profiles = rule.json.find("color_profiles");
    if (profiles == nullptr || profiles->choice({"warn", "ignore"}) == 0) sources.warn_of_unusual_colors();
  });
  compose_names(description);
  size_t frames = 0;
  for (const auto& [name, animation] : description.animations) frames += animation.size();
  check_sprite_count(description.sprites.size() * rule.copies, rule.json.position());
  check_frame_count(frames * rule.copies, rule.json.position());

  if (const Json* list = rule.json.find("settings"))
    diagnostics.attempt([&] { apply_settings(*list, description, diagnostics); });
  if (exclude) apply_exclude(*exclude, description, diagnostics);
  add_variants(variants.list, description);
  apply_renaming(rule.json, description, diagnostics);
  diagnostics.attempt([&] { set_tileset_images(description, rule.atlas.extrude); });
  return description;
}

}  // namespace spritebake
