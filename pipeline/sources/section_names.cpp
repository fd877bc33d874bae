#include "sources/section_names.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <set>

namespace spritebake {
namespace {

using NameChanges = std::map<std::string, std::optional<std::string>>;

/// Maps each renamed name to its final name. An excluded name is listed, as null, only if something else is renamed to
/// it. Without that entry, a reader would find the wrong sprite or animation under the name.
NameChanges name_changes(std::span<const std::string> names, const decltype(SectionView::sprite)& final_name) {
  NameChanges changes;
  std::set<std::string> taken;
  std::vector<std::string> excluded;
  for (const std::string& name : names) {
    const std::optional<std::string> now = final_name(name);
    if (!now) {
      excluded.push_back(composed(name));
    } else if (*now != name && *now != composed(name)) {
      changes[composed(name)] = now;
      taken.insert(*now);
    }
  }
  for (const std::string& name : excluded) {
    if (taken.contains(name)) changes[name] = std::nullopt;
  }
  return changes;
}

void write_name_changes(JsonWriter& json, const NameChanges& changes) {
  json.object(JsonWriter::lines);
  for (const auto& [name, now] : changes) now ? json.member(name, *now) : json.key(name).null();
  json.end();
}

}  // namespace

SpriteGroup sprites_since(size_t first, const Description& description) {
  SpriteGroup group(description.sprites.size() - first);
  std::iota(group.begin(), group.end(), first);
  return group;
}

SectionNames::SectionNames(const Description& description) {
  sprites_.reserve(description.sprites.size());
  for (const NamedRecipe& sprite : description.sprites) sprites_.push_back(sprite.name);
  for (const auto& [name, frames] : description.animations) animations_.push_back(name);
}

bool SectionNames::is_excluded(const SpriteGroup& group, const SectionView& view) const {
  return !group.empty() && std::ranges::none_of(group, [&](size_t i) { return view.sprite(sprites_[i]).has_value(); });
}

void SectionNames::write_renamed(JsonWriter& json, const SectionView& view) const {
  const NameChanges sprites = name_changes(sprites_, view.sprite);
  const NameChanges animations = name_changes(animations_, view.animation);
  if (sprites.empty() && animations.empty()) return;
  write_name_changes(json.key("renamed").object(JsonWriter::lines).key("animations"), animations);
  write_name_changes(json.key("sprites"), sprites);
  json.end();
}

}  // namespace spritebake
