#include "adjust/matching.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "adjust/row_art.hpp"
#include "base/limits.hpp"

namespace spritebake {
namespace {

/// A frame, with the name of its animation.
using FrameUse = std::pair<std::string_view, Frame*>;

PatternTable table_of(std::vector<Override>& overrides) {
  std::vector<Patterns*> lists(overrides.size());
  std::ranges::transform(overrides, lists.begin(), [](Override& one) { return &one.match; });
  return PatternTable(lists);
}

class OverrideList {
 public:
  OverrideList(const Rule& rule, Diagnostics& diagnostics)
      : diagnostics_(diagnostics),
        overrides_(rule.settings),
        table_(table_of(overrides_)),
        sets_timing_(std::ranges::any_of(overrides_, [](const Override& one) { return one.frame_ms || one.repeat; })),
        sets_marks_(std::ranges::any_of(overrides_, [](const Override& one) { return !one.settings.marks.empty(); })) {}

  /// Applies `frame_ms` and `repeat` to one frame. A sprite may be in several animations, so the patterns are tried on
  /// the sprite's `aliases` and on the name of this frame's animation only.
  /// A repeat count applies to the whole animation of a matching frame.
  /// For each animation, `counts` holds the index of the last entry that gave a count, and that count.
  void set_timing(const FrameUse& use, Aliases aliases, std::map<std::string_view, std::pair<size_t, int>>& counts) {
    if (!sets_timing_) return;
    aliases.push_back(split(use.first, '/'));
    for (const size_t index : table_.selecting(aliases)) {
      use.second->ms = overrides_[index].frame_ms.value_or(use.second->ms);
      if (const std::optional<int> count = overrides_[index].repeat)
        counts[use.first] = std::max(counts[use.first], {index, *count});
    }
  }

  /// Applies the matching entries to a sprite. If the sprite mirrors another, `mirror_aliases` holds the names of that
  /// original; otherwise it is empty. Boxes and points from entries that match the original are mirrored. Those from
  /// entries that match only this sprite are used unchanged.
  void set_sprite(DraftRow& sprite, const Aliases& aliases, const Aliases& mirror_aliases = {}) {
    SpriteSettings settings = sprite.settings ? *sprite.settings : SpriteSettings{};
    std::vector<size_t> mirrored;
    if (!mirror_aliases.empty() && sets_marks_) mirrored = table_.selecting(mirror_aliases);
    for (const size_t index : mirrored) settings.marks.add(overrides_[index].settings.marks.mirrored(sprite.size.w));
    const Json* borders_from = nullptr;
    const Json* content_from = nullptr;
    for (const size_t index : table_.selecting(aliases)) {
      const Override& one = overrides_[index];
      if (one.settings.trim) settings.trim = one.settings.trim;
      if (one.settings.scale) settings.scale = one.settings.scale;
      if (one.settings.lossless) settings.lossless = one.settings.lossless;
      if (one.settings.effects.outline) settings.effects.outline = one.settings.effects.outline;
      if (one.settings.effects.shadow) settings.effects.shadow = one.settings.effects.shadow;
      if (one.settings.vertices) settings.vertices = one.settings.vertices;
      if (std::ranges::count(mirrored, index) == 0) settings.marks.add(one.settings.marks);
      if (one.settings.pivot) settings.pivot = one.settings.pivot;
      if (one.settings.borders) {
        settings.borders = one.settings.borders;
        borders_from = one.entry;
      }
      if (one.settings.content) {
        settings.content = one.settings.content;
        content_from = one.entry;
      }
      if (one.color_key) sprite.source.color_key = static_cast<uint32_t>(index + 1);
    }
    if (std::max(settings.marks.boxes.size(), settings.marks.points.size()) > limits::marks) {
      throw Error({std::string(sprite.origin)},
                  fmt::format("the sprite {} is past the limit of {} boxes and as many points", in_quotes(sprite.name),
                              limits::marks));
    }
    if (borders_from != nullptr) check_borders(*settings.borders, sprite, borders_from->at("borders"));
    if (content_from != nullptr) check_borders(*settings.content, sprite, content_from->at("content"));
    if (settings != SpriteSettings{}) sprite.settings = std::make_shared<SpriteSettings>(settings);
    make_room_for(settings.effects, sprite);
  }

  void warn_of_unmatched(std::string_view example) const {
    for (const Override& one : overrides_) one.match.warn_of_unmatched("sprite or animation", example, diagnostics_);
  }

 private:
  void check_borders(const Borders& borders, const DraftRow& sprite, const Json& value) {
    const Size needed{borders.left + borders.right, borders.top + borders.bottom};
    const Size size = sprite.size;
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
  bool sets_marks_;
  std::set<const Json*> reported_;
};

}  // namespace

void apply_settings(const Rule& rule, Draft& draft, Diagnostics& diagnostics) {
  OverrideList overrides(rule, diagnostics);
  std::map<std::string_view, std::vector<FrameUse>> uses;
  for (auto& [name, frames] : draft.animations) {
    for (Frame& frame : frames) uses[frame.sprite].emplace_back(name, &frame);
  }
  std::map<std::string_view, std::pair<size_t, int>> counts;
  for (DraftRow& sprite : draft.sprites) {
    Aliases own{split(sprite.name, '/')};
    if (!sprite.file_path.empty()) own.push_back(split(sprite.file_path, '/'));
    Aliases all = own;
    for (const FrameUse& use : uses[sprite.name]) {
      overrides.set_timing(use, own, counts);
      all.push_back(split(use.first, '/'));
    }
    Aliases of_mirror;
    if (!sprite.mirror_of.empty()) {
      of_mirror.push_back(split(sprite.mirror_of, '/'));
      for (const FrameUse& use : uses[sprite.mirror_of]) of_mirror.push_back(split(use.first, '/'));
    }
    overrides.set_sprite(sprite, all, of_mirror);
    const double scale = sprite.settings ? sprite.settings->scale.value_or(1) : 1;
    for (const auto& [animation, frame] : uses[sprite.name]) {
      frame->dx = scaled_length(frame->dx, scale);
      frame->dy = scaled_length(frame->dy, scale);
    }
  }
  // Of all the settings, only a colour key applies to a tileset, and its pixels were made transparent when the tileset
  // was cut. So the entries are applied to a copy, which still counts their patterns as matched.
  for (DraftRow copy : draft.tilesets) overrides.set_sprite(copy, {split(copy.name, '/'), split(copy.file_path, '/')});
  for (const auto& [name, given] : counts) draft.repeats[std::string(name)] = given.second;
  std::erase_if(draft.repeats, [](const auto& entry) { return entry.second == 0; });
  overrides.warn_of_unmatched(draft.sprites.empty() ? "" : draft.sprites.front().name);
}

void apply_exclude(Patterns& patterns, Draft& draft, Diagnostics& diagnostics) {
  const std::string example = draft.sprites.empty() ? "" : draft.sprites.front().name;
  patterns.drop_matched();
  PatternTable table(patterns);
  const auto matches = [&](std::string_view name) { return table.selects({split(name, '/')}); };
  const auto note_gone = [&](const std::string& name, Draft::NewNames& names) {
    if (draft.tracks_names) names[name] = std::nullopt;
    return true;
  };
  std::set<std::string> gone;
  std::erase_if(draft.animations, [&](const auto& animation) {
    if (!matches(animation.first)) return false;
    for (const Frame& frame : animation.second) gone.insert(frame.sprite);
    return note_gone(animation.first, draft.new_animation_names);
  });
  for (const auto& [name, frames] : draft.animations) {
    for (const Frame& frame : frames) gone.erase(frame.sprite);
  }
  for (const DraftRow& sprite : draft.sprites) {
    if (matches(sprite.name)) gone.insert(sprite.name);
  }
  std::erase_if(draft.sprites, [&](const DraftRow& sprite) {
    return gone.contains(sprite.name) && note_gone(sprite.name, draft.new_sprite_names);
  });
  std::erase_if(draft.images, [&](const DraftRow& image) { return matches(image.name); });
  std::erase_if(draft.tilesets, [&](const DraftRow& tileset) { return matches(tileset.name); });
  for (auto& [name, frames] : draft.animations)
    std::erase_if(frames, [&](const Frame& frame) { return gone.contains(frame.sprite); });
  std::erase_if(draft.animations, [&](const auto& animation) {
    return animation.second.empty() && note_gone(animation.first, draft.new_animation_names);
  });
  std::erase_if(draft.repeats, [&](const auto& entry) { return !draft.animations.contains(entry.first); });
  patterns.warn_of_unmatched("file, sprite or animation", example, diagnostics);
}

}  // namespace spritebake
