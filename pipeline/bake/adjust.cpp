#include "bake/adjust.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "bake/variants.hpp"
#include "base/limits.hpp"
#include "project/patterns.hpp"

namespace spritebake {
namespace {

struct Override {
  Patterns match;
  const Json* entry;
  SpriteSettings settings;
  std::optional<int> frame_ms;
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
    value.fail("borders are one number or four", "write [left, top, right, bottom]");
  }
  const auto side = [&](size_t i) { return sides[i % sides.size()].integer(0, limits::image_side); };
  return {side(0), side(1), side(2), side(3)};
}

Override read_override(const Json& entry, Diagnostics& diagnostics) {
  entry.check_keys({"match", "pivot", "borders", "trim", "frame_ms"}, diagnostics);
  Override result{Patterns(entry.at("match")), &entry};
  if (const Json* value = entry.find("pivot")) result.settings.pivot = read_pivot(*value);
  if (const Json* value = entry.find("borders")) result.settings.borders = read_borders(*value);
  if (const Json* value = entry.find("trim")) result.settings.trim = value->boolean();
  if (const Json* value = entry.find("frame_ms")) result.frame_ms = read_frame_ms(*value);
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
        sets_durations_(std::ranges::any_of(overrides_, [](const Override& one) { return one.frame_ms.has_value(); })) {
  }

  /// A cell may be in several animations, so each frame is matched with the name of its own alone.
  void set_duration(const FrameUse& use, Aliases aliases) {
    if (!sets_durations_) return;
    aliases.push_back(split(use.first, '/'));
    for (const size_t index : table_.selecting(aliases)) {
      use.second->ms = overrides_[index].frame_ms.value_or(use.second->ms);
    }
  }

  void set_sprite(NamedRecipe& sprite, const Aliases& aliases) {
    SpriteSettings settings = sprite.settings ? *sprite.settings : SpriteSettings{};
    const Json* borders_from = nullptr;
    for (const size_t index : table_.selecting(aliases)) {
      const Override& one = overrides_[index];
      if (one.settings.trim) settings.trim = one.settings.trim;
      if (one.settings.pivot) settings.pivot = one.settings.pivot;
      if (one.settings.borders) {
        settings.borders = one.settings.borders;
        borders_from = one.entry;
      }
    }
    if (borders_from != nullptr) check_borders(*settings.borders, sprite, borders_from->at("borders"));
    if (settings.trim || settings.pivot || settings.borders)
      sprite.settings = std::make_shared<SpriteSettings>(settings);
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
  bool sets_durations_;
  std::set<const Json*> reported_;
};

void apply_settings(const Json& list, Description& description, Diagnostics& diagnostics) {
  OverrideList overrides(list, diagnostics);
  std::map<std::string_view, std::vector<FrameUse>> uses;
  for (auto& [name, frames] : description.animations) {
    for (Frame& frame : frames) uses[frame.sprite].emplace_back(name, &frame);
  }
  for (NamedRecipe& sprite : description.sprites) {
    Aliases own{split(sprite.name, '/')};
    if (!sprite.file_path.empty()) own.push_back(split(sprite.file_path, '/'));
    Aliases all = own;
    for (const FrameUse& use : uses[sprite.name]) {
      overrides.set_duration(use, own);
      all.push_back(split(use.first, '/'));
    }
    overrides.set_sprite(sprite, all);
  }
  overrides.warn_of_unmatched(description.sprites.empty() ? "" : description.sprites.front().name);
}

}  // namespace

Description describe_and_adjust(Rule rule, Sources& sources) {
  Diagnostics& diagnostics = sources.diagnostics();
  Variants variants = read_variants(rule.json, sources);
  rule.copies = 1 + variants.list.size();
  rule.palette_files = std::move(variants.palette_files);

  Description description = rule.kind.describe(rule, sources);
  size_t frames = 0;
  for (const auto& [name, animation] : description.animations) frames += animation.size();
  check_sprite_count(description.sprites.size() * rule.copies, rule.json.position());
  check_frame_count(frames * rule.copies, rule.json.position());

  if (const Json* list = rule.json.find("settings"))
    diagnostics.attempt([&] { apply_settings(*list, description, diagnostics); });
  add_variants(variants.list, description);
  return description;
}

}  // namespace spritebake
